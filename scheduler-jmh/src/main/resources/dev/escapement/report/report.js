const colours = ["#0057b8", "#d1342f", "#7a3fb0", "#008a6e", "#58b7a0", "#8fae1b", "#00a3d9",
    "#111111", "#777777", "#e08a00", "#a0522d", "#d660a8", "#55606e", "#b5b5b5"];
const shapes = ["circle", "triangle", "rect", "rectRot"];

// A contestant keeps its colour and shape in every chart.
const labels = [];

function axis(title, format) {
    const isPowerOfTen = value => Math.abs(Math.log10(value) - Math.round(Math.log10(value))) < 1e-9;
    const isRound = value => [1, 2, 5].some(digit => isPowerOfTen(value / digit));
    return {
        type: "logarithmic",
        title: {display: true, text: title},
        afterBuildTicks: scale => {
            const wide = scale.max / scale.min > 300;
            scale.ticks = scale.ticks.filter(tick => (wide ? isPowerOfTen : isRound)(tick.value));
        },
        ticks: {callback: format},
    };
}

for (const canvas of document.querySelectorAll("canvas[data-chart]")) {
    const chart = JSON.parse(canvas.dataset.chart);
    const plain = value => value.toLocaleString("en");
    const formatX = chart.percentiles ? value => "p" + Number((100 - 100 / value).toFixed(3)) : plain;
    for (const series of chart.series) {
        if (!labels.includes(series.label)) {
            labels.push(series.label);
        }
        const index = labels.indexOf(series.label);
        series.borderColor = series.backgroundColor = colours[index % colours.length];
        series.pointStyle = shapes[index % shapes.length];
        series.pointRadius = series.showLine ? 3 : 7;
        series.borderWidth = 2;
    }
    new Chart(canvas, {
        type: "scatter",
        data: {datasets: chart.series},
        options: {
            animation: false,
            maintainAspectRatio: false,
            scales: {x: axis(chart.x, formatX), y: axis(chart.y, plain)},
            plugins: {
                legend: {position: "right", labels: {usePointStyle: true}},
                tooltip: {callbacks: {label: item => `${item.dataset.label}: ${formatX(item.parsed.x)}, ${plain(item.parsed.y)}`}},
            },
        },
    });
}

// Escapement is in blues and purples, with round marks. Each peer has a hue and a mark of its own.
const looks = {
    "Escapement, default": ["#0057b8", "circle"],
    "Escapement, busySpin": ["#00a3d9", "circle"],
    "Escapement, native spin": ["#0b2a5b", "circle"],
    "Escapement, backoff": ["#7a3fb0", "circle"],
    "Escapement, backoff to 50 us": ["#b58be0", "circle"],
    "Escapement, backoff doubling": ["#4b2a7b", "circle"],
    "Escapement, park": ["#8fa8ff", "circle"],
    "JDK executor": ["#d1342f", "rect"],
    "JDK executor, slack lowered": ["#f08c00", "rect"],
    "JDK ForkJoinPool": ["#7d1a16", "rect"],
    "Netty": ["#00875a", "triangle"],
    "Kafka": ["#111111", "rectRot"],
    "Agrona": ["#b8a000", "crossRot"],
    "Petrov": ["#e05fb0", "star"],
};
const otherLook = ["#8a8a8a", "cross"];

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
        const [colour, shape] = looks[series.label] ?? otherLook;
        series.borderColor = series.backgroundColor = colour;
        series.pointStyle = shape;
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

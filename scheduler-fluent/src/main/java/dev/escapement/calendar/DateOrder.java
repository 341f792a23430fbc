package dev.escapement.calendar;

/** How to read a date such as 03/04/2026. */
enum DateOrder {
    DAY_FIRST,
    MONTH_FIRST
}

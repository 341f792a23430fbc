/** The whole comparison, as one page. */
@NullMarked
package dev.escapement.report;

import org.jspecify.annotations.NullMarked;

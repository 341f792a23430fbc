/** Our timer and the others behind one interface, each set up as well as its documentation allows. */
@NullMarked
package dev.escapement.peers;

import org.jspecify.annotations.NullMarked;

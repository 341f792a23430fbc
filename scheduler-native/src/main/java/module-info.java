/** The optional module for services that own their cores. */
module dev.escapement.host {
    requires transitive dev.escapement.core;
}

/** The optional module for services that own their cores. */
module dev.escapement.host {
    requires transitive dev.escapement.core;
    requires java.management;
    requires org.slf4j;
    requires static org.jspecify;

    exports dev.escapement.host;
}

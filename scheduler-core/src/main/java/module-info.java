/** The wheel timer and its wait strategies. */
module dev.escapement.core {
    requires org.slf4j;
    requires static org.jspecify;

    exports dev.escapement.timer;
}

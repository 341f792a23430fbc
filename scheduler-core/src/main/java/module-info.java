/** The wheel timer and its wait strategies. */
@SuppressWarnings("requires-automatic") // Agrona has no descriptor. It is optional, so jlink does not need it.
module dev.escapement.core {
    requires org.slf4j;
    requires static org.agrona;
    requires static org.jspecify;

    exports dev.escapement.timer;
    exports dev.escapement.timer.agrona;
}

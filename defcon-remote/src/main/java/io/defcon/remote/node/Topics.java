package io.defcon.remote.node;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;

/** Makes a topic that is missing, if Kafka lets this node. */
record Topics(Supplier<Admin> admins) {
  private static final int PATIENCE_MILLIS = 2_000;

  /** With one partition, and the broker's defaults for the rest. */
  void tryToCreate(String topic) {
    Admin admin = null;
    try {
      admin = admins.get();
      admin
          .createTopics(
              List.of(new NewTopic(topic, Optional.of(1), Optional.empty())),
              new CreateTopicsOptions().timeoutMs(PATIENCE_MILLIS))
          .all()
          .get();
    } catch (ExecutionException | KafkaException e) {
      // It is there already, or else the client that needs it reports what is wrong.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      if (admin != null) {
        admin.close(Duration.ZERO);
      }
    }
  }
}

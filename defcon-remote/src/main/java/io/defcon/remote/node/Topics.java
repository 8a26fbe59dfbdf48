package io.defcon.remote.node;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Makes a topic that is missing, if Kafka lets this node. */
record Topics(Supplier<Admin> admins) {
  private static final int PATIENCE_MILLIS = 2_000;

  /**
   * With one partition, and the broker's defaults for the rest.
   *
   * @return Kafka's reason, if it answers that this node cannot write to the topic
   */
  @Nullable Throwable prepare(String topic) {
    Admin admin = null;
    try {
      admin = admins.get();
      Throwable uncreated =
          failureOf(
              admin
                  .createTopics(
                      List.of(new NewTopic(topic, Optional.of(1), Optional.empty())),
                      new CreateTopicsOptions().timeoutMs(PATIENCE_MILLIS))
                  .all());
      if (uncreated instanceof TimeoutException) {
        return null;
      }
      return barOn(topic, admin, uncreated instanceof TopicExistsException ? null : uncreated);
    } catch (KafkaException e) {
      return null; // The client that needs the topic reports what is wrong.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    } finally {
      if (admin != null) {
        admin.close(Duration.ZERO);
      }
    }
  }

  /** Without the right to write, the producer would take a record and refuse it only later. */
  private static @Nullable Throwable barOn(String topic, Admin admin, @Nullable Throwable uncreated)
      throws InterruptedException {
    DescribeTopicsOptions options =
        new DescribeTopicsOptions().timeoutMs(PATIENCE_MILLIS).includeAuthorizedOperations(true);
    try {
      TopicDescription found =
          admin.describeTopics(List.of(topic), options).allTopicNames().get().get(topic);
      Set<AclOperation> allowed = found == null ? null : found.authorizedOperations();
      return allowed == null || allowed.contains(AclOperation.WRITE)
          ? null
          : new TopicAuthorizationException("this node may not write to it");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TopicAuthorizationException) {
        return e.getCause();
      }
      return e.getCause() instanceof UnknownTopicOrPartitionException ? uncreated : null;
    }
  }

  private static @Nullable Throwable failureOf(Future<?> answer) throws InterruptedException {
    try {
      answer.get();
      return null;
    } catch (ExecutionException e) {
      return e.getCause();
    }
  }
}

package io.defcon.internal.runtime;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.Tag;
import io.defcon.internal.flow.TagState;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** One runtime's tags whose identity the host keeps. Thread-safe. */
final class LastingTags {
  private static final AtomicInteger RUNTIMES = new AtomicInteger();

  /** Negative, so that no other tag is ever ordered as equal to one of these. */
  private final int runtime = RUNTIMES.decrementAndGet();

  private final Map<UUID, Tag> tags = new ConcurrentHashMap<>();

  Tag get(String name, UUID identity) {
    TagState state = TagState.ofHost(name);
    return tags.computeIfAbsent(
        identity,
        key -> {
          // Hashed, or the fixed bits of a UUID would show that the host made the tag.
          ByteBuffer id = ByteBuffer.wrap(sha256().digest(("defcon-tag-1 " + key).getBytes(UTF_8)));
          return API.newTag(id.getLong(), id.getLong(), runtime, state);
        });
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256.", e);
    }
  }
}

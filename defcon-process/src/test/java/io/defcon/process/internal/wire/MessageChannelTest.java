package io.defcon.process.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.LimitExceededException;
import io.defcon.formats.bytes.WireException;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageChannelTest {
  /** If this fails, the format has changed and needs a new version. */
  @Test
  void aChangeOfTheFormatNeedsANewVersion() throws IOException {
    byte[] call =
        MemoryPipe.encode(MessageKind.TELL, UnitCall.ADD_PART.number(), List.of(-1L, "n", 300));
    assertThat(HexFormat.of().formatHex(call))
        .isEqualTo("0000000a" + "0f36" + "0301" + "06026e" + "04d804");
    String all = "" + List.of(MessageKind.values()) + List.of(UnitCall.values());
    assertThat(List.of(MessageChannel.VERSION, all.hashCode())).containsExactly(2, -825001533);
  }

  @ParameterizedTest
  @CsvSource({"4446435700000001,version 1", "aced000574000161,does not speak"})
  void anotherFormatOrVersionIsRefused(String greeting, String reason) {
    assertThatThrownBy(MemoryPipe.channel(new MemoryPipe(HexFormat.of().parseHex(greeting)))::greet)
        .isInstanceOf(WireException.class)
        .hasMessageContaining(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "7fffffff,too large",
    "ffffffff,too large",
    "00000000,malformed",
    "000000027f00,malformed",
    "000000030e0003,malformed",
    "0000000c0effffffffffffffffffff00,malformed"
  })
  void aBadFrameIsRefused(String frame, String reason) {
    MemoryPipe pipe = new MemoryPipe(HexFormat.of().parseHex(frame + "00000000"));
    assertThatThrownBy(() -> MemoryPipe.channel(pipe).receive((kind, number) -> pipe))
        .isInstanceOf(WireException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void aMessageTooLargeToSendLeavesNothingBehind() throws IOException {
    MemoryPipe pipe = new MemoryPipe(new byte[0]);
    MessageChannel channel = MemoryPipe.channel(pipe);
    assertThatThrownBy(
            () -> channel.send(MessageKind.ASK, 0, List.of(1, "x".repeat(5 << 20)), pipe))
        .isInstanceOf(LimitExceededException.class)
        .hasMessageContaining("4 MiB");
    channel.send(MessageKind.DONE, 0, List.of(), pipe);
    channel.flush();
    assertThat(pipe.written()).isEqualTo(MemoryPipe.encode(MessageKind.DONE, 0, List.of()));
  }
}

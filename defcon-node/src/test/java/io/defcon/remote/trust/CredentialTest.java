package io.defcon.remote.trust;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.node.internal.seal.NodeKeyPairs;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CredentialTest {
  private static final Instant END = Instant.parse("2030-01-01T00:00:00Z");

  @TempDir Path folder;
  private final NodeKey creator = NodeKey.generate();
  private final NodeKey middle = NodeKey.generate();
  private final NodeKey last = NodeKey.generate();
  private final TagName red = TagName.of(creator.id(), "red");
  private final Delegation first = creator.delegate(red, middle.id(), END);

  @Test
  void onlyATagsCreatorCanBeginAChain() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> middle.delegate(red, last.id(), END))
        .withMessageContaining("not signed by the tag's creator");
  }

  @Test
  void onlyTheTrustedNodeCanPassTrustOn() {
    assertThat(middle.delegate(first, red, last.id(), END).parent()).contains(first);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> last.delegate(first, red, last.id(), END))
        .withMessageContaining("not signed by the node that its parent trusts");
  }

  @Test
  void aLinkNeverOutlastsItsParent() {
    Instant later = END.plusSeconds(1);
    assertThat(middle.delegate(first, red, last.id(), later).expiry()).isEqualTo(END);
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                Delegation.issue(new NodeKeyPairs(middle.toBytes()), first, red, last.id(), later))
        .withMessageContaining("outlast its parent");
  }

  @Test
  void aLinkNarrowsAClassAndNeverWidensATag() {
    TagName orders = TagName.classOf(creator.id(), "order");
    TagName one = new TagName(creator.id(), TagName.Kind.MEMBER, "order", UUID.randomUUID());
    Delegation ofClass = creator.delegate(orders, middle.id(), END);
    Delegation ofOne = middle.delegate(ofClass, one, last.id(), END);
    assertThat(ofOne.tag()).isEqualTo(one);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> last.delegate(ofOne, orders, middle.id(), END));
    for (TagName other :
        List.of(red, TagName.of(creator.id(), "order"), TagName.classOf(middle.id(), "order"))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> middle.delegate(ofClass, other, last.id(), END))
          .withMessageContaining("its parent is not for");
    }
  }

  @Test
  void aLinkCannotBeMovedToAnotherParent() {
    byte[] chain = middle.delegate(first, red, last.id(), END).toBytes();
    byte[] other = creator.delegate(red, middle.id(), END.plusSeconds(9)).toBytes();
    System.arraycopy(other, 0, chain, 0, other.length);
    assertThatIllegalArgumentException().isThrownBy(() -> Delegation.of(chain));
  }

  @Test
  void aChainHasAtMostEightLinks() {
    Delegation chain = first;
    for (int links = 1; links < 8; links++) {
      chain = middle.delegate(chain, red, middle.id(), END);
    }
    Delegation full = chain;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> middle.delegate(full, red, last.id(), END))
        .withMessageContaining("at most 8 links");
  }

  @Test
  void aCertificateWithAnyByteChangedIsRefused() {
    assertBrittle(first.toBytes(), Delegation::of);
    assertBrittle(creator.address("topic", END).toBytes(), Address::of);
  }

  @Test
  void aTopicThatKafkaWouldRefuseIsRefusedAtOnce() {
    for (String topic : List.of("", "..", "a b", "é", "__consumer_offsets", "x".repeat(250))) {
      assertThatIllegalArgumentException().isThrownBy(() -> creator.address(topic, END));
    }
  }

  @Test
  void aKeyIsPrivateIsNeverReplacedAndIsNeverPrinted() throws Exception {
    Path file = folder.resolve("a.key");
    creator.write(file);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThatThrownBy(() -> middle.write(file)).isInstanceOf(FileAlreadyExistsException.class);
    assertThat(Credential.read(file, NodeKey.class).id()).isEqualTo(creator.id());
    assertThat(creator.toString())
        .doesNotContain(HexFormat.of().formatHex(creator.toBytes(), 0, 8));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    assertThatThrownBy(() -> Credential.read(file, NodeKey.class)).hasMessageContaining("chmod");
    assertThat(folder.toFile().list()).containsExactly("a.key");
  }

  @Test
  void aFileSurvivesMailAndEditors() throws Exception {
    Path file = folder.resolve("red.delegation");
    first.write(file);
    String text = Files.readString(file);
    Files.writeString(file, "\uFEFF\r\n  " + text.replace("\n", " \r\n\r\n"));
    assertThat(Credential.read(file, Delegation.class)).isEqualTo(first);
    Files.writeString(file, text, UTF_16);
    assertThat(Credential.read(file, Delegation.class)).isEqualTo(first);
  }

  @Test
  void aWrongFileNamesItsCure() throws Exception {
    Path file = folder.resolve("red.delegation");
    first.write(file);
    String text = Files.readString(file);
    assertThatThrownBy(() -> Credential.read(file, Address.class))
        .hasMessageContaining("give its address file instead");
    Files.writeString(file, text.replaceFirst(" 1\n", " 2\n"));
    assertThatThrownBy(() -> Credential.read(file, Delegation.class))
        .hasMessageContaining("use a later release");
    Files.writeString(file, text.substring(0, 80));
    assertThatThrownBy(() -> Credential.read(file, Delegation.class))
        .hasMessageContaining("get another copy");
  }

  private static void assertBrittle(byte[] good, Function<byte[], Credential> reader) {
    assertThat(reader.apply(good).toBytes()).isEqualTo(good);
    for (int i = 0; i < good.length; i++) {
      byte[] changed = good.clone();
      changed[i] ^= (byte) (1 << i % 8);
      byte[] cut = Arrays.copyOf(good, i);
      assertThatIllegalArgumentException().isThrownBy(() -> reader.apply(changed));
      assertThatIllegalArgumentException().isThrownBy(() -> reader.apply(cut));
    }
  }
}

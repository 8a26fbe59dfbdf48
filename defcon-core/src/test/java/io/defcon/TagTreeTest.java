package io.defcon;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.internal.entropy.Entropy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TagTreeTest {
  private final Entropy entropy = Entropy.seeded(1);
  private final List<Tag> tags = Stream.generate(() -> entropy.newTag("state")).limit(60).toList();

  private static Object setOf(List<Tag> members) {
    Object set = null;
    for (Tag tag : members) {
      set = TagTree.add(set, tag);
    }
    return set;
  }

  private static void assertSameShape(Object set, Object other) {
    assertThat(set)
        .usingRecursiveComparison()
        .withEqualsForType(Tag::equals, Tag.class)
        .isEqualTo(other);
  }

  @Test
  void aSetsShapeShowsNothingOfHowItWasMade() {
    for (int size = 2; size < 40; size++) {
      List<Tag> members = new ArrayList<>(tags.subList(0, size));
      Object plain = setOf(members);
      Collections.reverse(members);
      assertSameShape(setOf(members), plain);
      Object shrunk = setOf(tags);
      for (Tag tag : tags.subList(size, tags.size())) {
        shrunk = TagTree.remove(shrunk, tag);
      }
      assertSameShape(shrunk, plain);
      assertSameShape(
          TagTree.of(Stream.concat(members.stream(), members.stream()).toArray(Tag[]::new)), plain);
      assertSameShape(
          TagTree.difference(setOf(tags), setOf(tags.subList(size, tags.size()))), plain);
      assertThat(new ArrayList<>(new TagSet(plain)))
          .isEqualTo(members.stream().sorted((a, b) -> a.isBefore(b) ? -1 : 1).toList());
      assertSameShape(
          TagTree.union(
              setOf(members.subList(0, size / 2)), setOf(members.subList(size / 2, size))),
          plain);
      assertSameShape(TagTree.intersection(setOf(tags), plain), plain);
    }
  }

  @Test
  void aSetsHashIsThatOfAnyOtherSetOfItsTags() {
    for (int size = 0; size < 5; size++) {
      assertThat(TagTree.hash(setOf(tags.subList(0, size))))
          .isEqualTo(Set.copyOf(tags.subList(0, size)).hashCode());
    }
  }

  @Test
  void tagsThatShareTheHiddenHalfOfAnIdStillHaveOneShape() {
    List<Tag> twins =
        LongStream.range(0, 9)
            .mapToObj(i -> new Tag(i * 7 % 9, 1, 0, "state"))
            .collect(Collectors.toList());
    Object plain = setOf(twins);
    Collections.reverse(twins);
    assertSameShape(setOf(twins), plain);
  }

  @Test
  void labelsThatDifferMostlyHashApart() {
    assertThat(
            tags.stream()
                .flatMap(tag -> Stream.of(Label.secret(tag), Label.endorsed(tag)))
                .map(Label::hashCode)
                .distinct())
        .hasSize(2 * tags.size());
  }
}

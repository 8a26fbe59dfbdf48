package io.defcon.isolation.internal.rewrite;

import static java.util.Objects.requireNonNull;

import io.defcon.isolation.internal.runtime.UnitServices;
import io.defcon.isolation.internal.verify.ProblemList;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.aspectj.bridge.IMessage;
import org.aspectj.bridge.MessageHandler;
import org.aspectj.weaver.IClassFileProvider;
import org.aspectj.weaver.IUnwovenClassFile;
import org.aspectj.weaver.IWeaveRequestor;
import org.aspectj.weaver.bcel.BcelWeaver;
import org.aspectj.weaver.bcel.BcelWorld;
import org.aspectj.weaver.bcel.UnwovenClassFile;

/**
 * Weaves the interceptors into one class. It drives AspectJ's weaver directly, because the
 * load-time adaptor would obey any {@code aop.xml} that it finds.
 */
final class AspectWeaver implements IClassFileProvider, IWeaveRequestor {
  private static final String ASPECT = UnitServices.class.getPackageName() + ".Interceptors";

  private final List<UnwovenClassFile> inputs;
  private final Map<String, byte[]> results = new HashMap<>();

  private AspectWeaver(List<UnwovenClassFile> inputs) {
    this.inputs = inputs;
  }

  /** The woven class. Throws {@link IllegalStateException} on any error from AspectJ. */
  static byte[] weave(String internalName, byte[] bytes) {
    MessageHandler messages = new MessageHandler();
    BcelWorld world = new BcelWorld(AspectWeaver.class.getClassLoader(), messages, null);
    world.setBehaveInJava5Way(true);
    world.setOptionalJoinpoints("synchronization");
    BcelWeaver weaver = new BcelWeaver(world);
    String name = ProblemList.dotted(internalName);
    try (InputStream aspect = UnitServices.class.getResourceAsStream("Interceptors.class")) {
      // The aspect goes first, or its advice cannot be inlined and each call allocates a closure.
      AspectWeaver run =
          new AspectWeaver(
              List.of(
                  new UnwovenClassFile(
                      ASPECT, ASPECT, requireNonNull(aspect, ASPECT).readAllBytes()),
                  new UnwovenClassFile(name, name, bytes)));
      run.inputs.forEach(input -> weaver.addClassFile(input, false));
      weaver.prepareForWeave();
      weaver.weave(run);
      if (messages.hasAnyMessage(IMessage.ERROR, true)) {
        throw new IllegalStateException(
            Arrays.toString(messages.getMessages(IMessage.ERROR, true)));
      }
      return requireNonNull(run.results.get(name), "AspectJ's result");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Iterator<UnwovenClassFile> getClassFileIterator() {
    return inputs.iterator();
  }

  @Override
  public IWeaveRequestor getRequestor() {
    return this;
  }

  @Override
  public boolean isApplyAtAspectJMungersOnly() {
    return false;
  }

  @Override
  public void acceptResult(IUnwovenClassFile result) {
    results.put(result.getClassName(), result.getBytes());
  }

  @Override
  public void processingReweavableState() {}

  @Override
  public void addingTypeMungers() {}

  @Override
  public void weavingAspects() {}

  @Override
  public void weavingClasses() {}

  @Override
  public void weaveCompleted() {}
}

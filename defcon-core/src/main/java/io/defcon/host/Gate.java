package io.defcon.host;

import java.io.IOException;
import java.nio.file.Path;

/**
 * A service of the host's, for {@link io.defcon.UnitContext#call}. It runs on the caller's thread,
 * for several callers at once, and holds up the caller's worker. It may have as little as 64 KiB of
 * stack.
 */
@FunctionalInterface
public interface Gate {
  /**
   * Answers with a value, which is frozen or copied as in an event. To refuse, throw {@link
   * io.defcon.GateException}: the caller gets its message. Of any other exception only the listener
   * hears.
   *
   * @param caller who calls, with its labels
   * @param request a frozen value, which may be of any type and size
   */
  Object serve(UnitInfo caller, Object request) throws Exception;

  /**
   * A gate that reads files of up to 16 MiB under one folder. The request is a relative path, with
   * {@code /} between its names, and the reply is {@link io.defcon.FreezableBytes}. It follows no
   * symbolic link below the folder, and takes no {@code ..}. It keeps no state.
   *
   * @throws IOException if the folder cannot be opened
   */
  static Gate files(Path folder) throws IOException {
    return new FileGate(folder);
  }
}

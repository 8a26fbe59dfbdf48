package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class ExceptionsTest extends Feature {
  @Test
  void ownAndJdkExceptionsAreThrownAndCaught() throws Exception {
    assertUnchanged(
        """
        static class Rejected extends Exception { final int code; Rejected(int code, Throwable cause) { super("code " + code, cause); this.code = code; } }
        static class Quick extends RuntimeException { Quick() { super(null, null, false, false); } public String getMessage() { return "quick"; } }
        static class Bare extends Error { public synchronized Throwable fillInStackTrace() { return this; } }
        static void deep(int n) { if (n == 0) throw new Quick(); deep(n - 1); }
        """,
        """
        try { throw new Rejected(7, new Quick()); } catch (Rejected e) { say(e, e.code, e.getCause(), e.getStackTrace()[0].getLineNumber()); }
        try { throw new Bare(); } catch (Throwable e) { say(e, e.initCause(new Quick()).getCause()); }
        int[] none = {};
        say(tried(() -> say(1 / none.length)), tried(() -> say(none[1])), tried(() -> say(new int[none.length - 1])), tried(() -> Integer.parseInt("x")));
        int caught = 0;
        for (int i = 0; i < 500; i++) { try { deep(100); } catch (Quick e) { caught++; } }
        say(caught);
        var text = new java.io.StringWriter();
        new Rejected(1, null).printStackTrace(new java.io.PrintWriter(text, true));
        say(text.toString().lines().findFirst());
        """);
  }
}

package orcplan.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;

/** Reads one JSON request a line and writes one JSON answer a line, until its input ends. */
public final class Judge {
  private Judge() {}

  public static void main(String[] arguments) throws IOException {
    PrintStream answers = new PrintStream(System.out, false, "UTF-8");
    System.setOut(System.err);
    LogLines.install();
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      answers.println(answer(new Request(JsonParser.parseString(line).getAsJsonObject())));
      answers.flush();
    }
    // Hive leaves threads behind that would keep the JVM alive.
    System.exit(0);
  }

  private static JsonObject answer(Request request) {
    try {
      Placement.load(request);
      LogLines.drain();
      return create(Action.class, request.text("action", "Plan")).answer(request);
    } catch (Exception | LinkageError | AssertionError fault) {
      return describe("fault", fault);
    }
  }

  static <T> T create(Class<T> type, String simpleName) throws ReflectiveOperationException {
    Class<?> found = Class.forName("orcplan.judge." + simpleName);
    return found.asSubclass(type).getDeclaredConstructor().newInstance();
  }

  /** An "error" is Hive refusing to plan, and is an answer. A "fault" is the harness's own. */
  static JsonObject describe(String kind, Throwable thrown) {
    Throwable cause = thrown;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    JsonObject answer = new JsonObject();
    answer.addProperty(kind, cause.toString());
    answer.addProperty("trace", trace.toString());
    return answer;
  }

  private static final Gson GSON = new Gson();

  /** A JSON array of a Java array or collection, empty for null. */
  static JsonArray array(Object items) {
    return items == null ? new JsonArray() : GSON.toJsonTree(items).getAsJsonArray();
  }
}

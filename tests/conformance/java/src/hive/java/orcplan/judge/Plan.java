package orcplan.judge;

import com.google.gson.JsonObject;
import java.util.List;
import org.apache.hadoop.hive.ql.io.orc.OrcInputFormat;
import org.apache.hadoop.mapred.InputSplit;

/** Plans one scan, and answers with its splits, groups and log lines, or with Hive's error. */
final class Plan implements Action {
  @Override
  public JsonObject answer(Request request) throws Exception {
    forgetTails();
    try (Scan scan = new Scan(request)) {
      List<InputSplit> tasks;
      try {
        tasks =
            scan.engine.equals("tez")
                ? new TezVertex(scan).tasks(request.integer("slots", 100))
                : MapReduceJob.tasks(scan);
      } catch (Exception refusal) {
        return Judge.describe("error", refusal);
      }
      JsonObject answer = Tasks.describe(tasks);
      answer.add("log", Judge.array(LogLines.drain()));
      return answer;
    }
  }

  /** Hive caches tails for the life of the JVM. */
  static void forgetTails() throws ReflectiveOperationException {
    java.lang.reflect.Method clear =
        Class.forName(OrcInputFormat.class.getName() + "$Context").getMethod("clearLocalCache");
    clear.setAccessible(true);
    clear.invoke(null);
  }
}

package orcplan.judge;

import com.google.gson.JsonObject;
import java.util.List;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.split.TezGroupedSplit;

/** Plans a scan on Tez, and answers with its counts and the time that the vertex's initializer took. */
final class TimePlan implements Action {
  @Override
  public JsonObject answer(Request request) throws Exception {
    Plan.forgetTails();
    try (Scan scan = new Scan(request)) {
      TezVertex vertex = new TezVertex(scan);
      long start = System.nanoTime();
      List<InputSplit> tasks = vertex.tasks(request.integer("slots", 100));
      JsonObject answer = new JsonObject();
      answer.addProperty("ms", (System.nanoTime() - start) / 1e6);
      answer.addProperty("mappers", tasks.size());
      answer.addProperty(
          "physical_splits",
          tasks.stream().mapToInt(task -> ((TezGroupedSplit) task).getGroupedSplits().size()).sum());
      return answer;
    }
  }
}

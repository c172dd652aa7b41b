package orcplan.judge;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;

/** Plans the partitions, columns and filter that Hive's compiler makes of the statement "sql". */
final class PlanStatement implements Action {
  @Override
  public JsonObject answer(Request request) throws Exception {
    Compile compiler = new Compile();
    JsonObject compiled = compiler.answer(request);
    if (compiled.has("error")) {
      return compiled;
    }
    JsonObject answer = new JsonObject();
    if (compiler.scan == null) {
      for (String part : new String[] {"splits", "groups", "log"}) {
        answer.add(part, new JsonArray());
      }
    } else {
      keepPartitions(request, compiler);
      request.json.add("columns", compiled.get("columns"));
      request.filter = compiler.scan.getConf().getFilterExpr();
      answer = Judge.create(Action.class, request.text("planner", "Plan")).answer(request);
    }
    answer.add("compiled", compiled);
    return answer;
  }

  private static void keepPartitions(Request request, Compile compiler) {
    JsonArray kept = new JsonArray();
    for (Request partition : request.objects("partitions")) {
      if (compiler.partitions.contains(Compile.name(partition.map("values")))) {
        kept.add(partition.json);
      }
    }
    if (request.has("partitions")) {
      request.json.add("partitions", kept);
    }
  }
}

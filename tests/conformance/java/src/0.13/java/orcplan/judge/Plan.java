package orcplan.judge;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.io.BucketizedHiveInputSplit;
import org.apache.hadoop.hive.ql.io.CombineHiveInputFormat.CombineHiveInputSplit;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputSplit;

/** Plans one scan on MapReduce, and answers with its splits and groups, or with Hive's error. */
final class Plan implements Action {
  private final JsonArray splits = new JsonArray();
  private final JsonArray groups = new JsonArray();

  @Override
  public JsonObject answer(Request request) throws Exception {
    try (Job job = new Job(request)) {
      InputSplit[] tasks;
      try {
        tasks = job.tasks();
      } catch (Exception refusal) {
        return Judge.describe("error", refusal);
      }
      for (InputSplit task : tasks) {
        addGroup(task);
      }
    }
    JsonObject answer = new JsonObject();
    answer.add("splits", splits);
    answer.add("groups", groups);
    answer.add("log", new JsonArray());
    return answer;
  }

  private void addGroup(InputSplit task) throws IOException {
    JsonArray members = new JsonArray();
    if (task instanceof CombineHiveInputSplit) {
      CombineHiveInputSplit all = (CombineHiveInputSplit) task;
      for (int i = 0; i < all.getNumPaths(); i++) {
        members.add(addSplit(all.getPath(i), all.getOffset(i), all.getLength(i), null));
      }
    } else if (task instanceof BucketizedHiveInputSplit) {
      BucketizedHiveInputSplit all = (BucketizedHiveInputSplit) task;
      for (int i = 0; i < all.getNumSplits(); i++) {
        members.add(addSplit((FileSplit) all.getSplit(i)));
      }
    } else {
      members.add(addSplit((FileSplit) task));
    }
    JsonObject group = new JsonObject();
    group.add("splits", members);
    group.add("hosts", Judge.array(task.getLocations()));
    group.add("rack", null);
    groups.add(group);
  }

  private int addSplit(FileSplit split) throws IOException {
    return addSplit(split.getPath(), split.getStart(), split.getLength(), split.getLocations());
  }

  private int addSplit(Path path, long offset, long length, String[] hosts) {
    JsonObject split = new JsonObject();
    split.addProperty("path", path.toUri().getPath());
    split.addProperty("offset", offset);
    split.addProperty("length", length);
    split.addProperty("weight", length);
    split.add("hosts", Judge.array(hosts));
    splits.add(split);
    return splits.size() - 1;
  }
}

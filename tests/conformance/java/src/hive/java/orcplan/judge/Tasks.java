package orcplan.judge;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.tez.ColumnarSplitSizeEstimator;
import org.apache.hadoop.hive.ql.exec.tez.HiveSplitGenerator;
import org.apache.hadoop.hive.ql.io.BucketizedHiveInputSplit;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.lib.CombineFileSplit;
import org.apache.hadoop.mapred.split.TezGroupedSplit;

/** Writes mappers' splits in the shape of `orcplan plan --detail`. */
final class Tasks {
  private Tasks() {}

  static JsonObject describe(List<InputSplit> tasks) throws Exception {
    List<List<InputSplit>> members = new ArrayList<>();
    List<InputSplit> splits = new ArrayList<>();
    for (InputSplit task : tasks) {
      members.add(members(task));
      splits.addAll(members.get(members.size() - 1));
    }
    if (!tasks.isEmpty() && tasks.get(0) instanceof TezGroupedSplit) {
      splits.sort(grouperInputOrder());
    }
    Map<InputSplit, Integer> indexes = new IdentityHashMap<>();
    JsonArray splitList = new JsonArray();
    for (InputSplit split : splits) {
      indexes.put(split, splitList.size());
      splitList.add(describeSplit((FileSplit) split));
    }
    JsonArray groupList = new JsonArray();
    for (int i = 0; i < tasks.size(); i++) {
      groupList.add(describeGroup(tasks.get(i), members.get(i).stream().map(indexes::get).toArray()));
    }
    JsonObject answer = new JsonObject();
    answer.add("splits", splitList);
    answer.add("groups", groupList);
    return answer;
  }

  /** A combined split does not keep its pieces' hosts. */
  private static List<InputSplit> members(InputSplit task) {
    if (task instanceof TezGroupedSplit) {
      return ((TezGroupedSplit) task).getGroupedSplits();
    }
    if (task instanceof BucketizedHiveInputSplit) {
      List<InputSplit> splits = new ArrayList<>();
      for (int i = 0; i < ((BucketizedHiveInputSplit) task).getNumSplits(); i++) {
        splits.add(((BucketizedHiveInputSplit) task).getSplit(i));
      }
      return splits;
    }
    if (!(task instanceof CombineFileSplit)) {
      return Collections.singletonList(task);
    }
    CombineFileSplit combined = (CombineFileSplit) task;
    List<InputSplit> pieces = new ArrayList<>();
    for (int i = 0; i < combined.getNumPaths(); i++) {
      pieces.add(
          new FileSplit(
              combined.getPath(i), combined.getOffset(i), combined.getLength(i), new String[0]));
    }
    return pieces;
  }

  /** Hive does not keep the list that it sorted, so its own comparator sorts the splits again. */
  @SuppressWarnings("unchecked")
  private static Comparator<InputSplit> grouperInputOrder() throws ReflectiveOperationException {
    Constructor<?> constructor =
        Class.forName(HiveSplitGenerator.class.getName() + "$InputSplitComparator")
            .getDeclaredConstructor();
    constructor.setAccessible(true);
    return (Comparator<InputSplit>) constructor.newInstance();
  }

  private static JsonObject describeSplit(FileSplit split) throws IOException {
    JsonObject json = new JsonObject();
    json.addProperty("path", split.getPath().toUri().getPath());
    json.addProperty("offset", split.getStart());
    json.addProperty("length", split.getLength());
    json.addProperty("weight", new ColumnarSplitSizeEstimator().getEstimatedSize(split));
    json.add("hosts", Judge.array(split.getLocations()));
    return json;
  }

  private static JsonObject describeGroup(InputSplit task, Object[] indexes) throws IOException {
    JsonObject json = new JsonObject();
    json.add("splits", Judge.array(indexes));
    json.add("hosts", Judge.array(task.getLocations()));
    json.addProperty(
        "rack", task instanceof TezGroupedSplit ? ((TezGroupedSplit) task).getRack() : null);
    return json;
  }
}

package orcplan.judge;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.exec.tez.DagUtils;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.URL;
import org.apache.tez.dag.api.DataSourceDescriptor;
import org.apache.tez.dag.api.Vertex;
import org.apache.tez.mapreduce.hadoop.MRInputHelpers;
import org.apache.tez.runtime.api.Event;
import org.apache.tez.runtime.api.InputInitializer;
import org.apache.tez.runtime.api.InputInitializerContext;
import org.apache.tez.runtime.api.events.InputDataInformationEvent;

/** A scan's vertex as Hive builds it, initialized as Tez's ApplicationMaster would do it. */
final class TezVertex {
  private static final int TASK_MB = 1024;

  private final JobConf conf;
  private final Vertex vertex;
  private final DataSourceDescriptor source;

  TezVertex(Scan scan) throws Exception {
    conf = DagUtils.getInstance().initializeVertexConf(scan.conf, scan.context, scan.work);
    vertex = createVertex(scan);
    Method sources = Vertex.class.getDeclaredMethod("getDataSources");
    sources.setAccessible(true);
    source = (DataSourceDescriptor) ((List<?>) sources.invoke(vertex)).get(0);
  }

  /** Returns one split a mapper. */
  List<InputSplit> tasks(int slots) throws Exception {
    if (vertex.getParallelism() >= 0) {
      return tasksFromClient();
    }
    InputInitializer initializer =
        Class.forName(source.getInputInitializerDescriptor().getClassName())
            .asSubclass(InputInitializer.class)
            .getConstructor(InputInitializerContext.class)
            .newInstance(applicationMaster(slots));
    List<InputSplit> tasks = new ArrayList<>();
    for (Event event : initializer.initialize()) {
      if (event instanceof InputDataInformationEvent) {
        tasks.add((InputSplit) ((InputDataInformationEvent) event).getDeserializedUserPayload());
      }
    }
    return tasks;
  }

  /** The vertex holds these only serialized, without hosts, so the client's call is repeated. */
  private List<InputSplit> tasksFromClient() throws Exception {
    InputSplit[] tasks =
        MRInputHelpers.generateInputSplitsToMem(conf, false, 0).getOldFormatSplits();
    if (tasks.length != vertex.getParallelism()) {
      throw new AssertionError(tasks.length + " splits for " + vertex.getParallelism() + " tasks");
    }
    return Arrays.asList(tasks);
  }

  /** Every release orders createVertex's parameters differently, but their types tell them apart. */
  private Vertex createVertex(Scan scan) throws Exception {
    Path scratch = scan.context.getMRTmpPath();
    TezWork dag = new TezWork("judge", conf);
    dag.add(scan.work);
    Map<Class<?>, Object> byType = new HashMap<>();
    byType.put(JobConf.class, conf);
    byType.put(BaseWork.class, scan.work);
    byType.put(Path.class, scratch);
    byType.put(FileSystem.class, scratch.getFileSystem(conf));
    byType.put(Context.class, scan.context);
    byType.put(TezWork.class, dag);
    byType.put(TezWork.VertexType.class, dag.getVertexType(scan.work));
    byType.put(LocalResource.class, unusedJar());
    byType.put(List.class, new ArrayList<>());
    byType.put(Map.class, new HashMap<>());
    byType.put(boolean.class, true);
    Method create =
        Arrays.stream(DagUtils.class.getMethods())
            .filter(method -> method.getName().equals("createVertex"))
            .findFirst()
            .get();
    Object[] arguments = Arrays.stream(create.getParameterTypes()).map(byType::get).toArray();
    return (Vertex) create.invoke(DagUtils.getInstance(), arguments);
  }

  private static LocalResource unusedJar() {
    URL url = URL.newInstance("file", null, -1, "/hive-exec.jar");
    return LocalResource.newInstance(
        url, LocalResourceType.FILE, LocalResourceVisibility.PRIVATE, 0, 0);
  }

  private InputInitializerContext applicationMaster(int slots) {
    Map<String, Object> answers = new HashMap<>();
    answers.put("getInputUserPayload", source.getInputDescriptor().getUserPayload());
    answers.put("getInputName", Scan.ALIAS);
    answers.put("getApplicationId", ApplicationId.newInstance(0, 1));
    answers.put("getVertexId", 0);
    answers.put("getVertexConfiguration", new Configuration(false));
    answers.put("getVertexTaskResource", Resource.newInstance(TASK_MB, 1));
    answers.put(
        "getTotalAvailableResource", Resource.newInstance(Math.multiplyExact(slots, TASK_MB), 1));
    return (InputInitializerContext)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {InputInitializerContext.class},
            (proxy, method, arguments) -> answers.get(method.getName()));
  }
}

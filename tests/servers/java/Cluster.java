import java.io.BufferedReader;
import java.io.File;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.http.server.HttpFSServerWebServer;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.server.namenode.NNStorage;
import org.apache.hadoop.hdfs.server.namenode.NameNodeAdapter;
import org.apache.hadoop.hdfs.tools.DFSAdmin;
import org.apache.hadoop.hdfs.tools.DFSck;
import org.apache.hadoop.hdfs.tools.ECAdmin;
import org.apache.hadoop.hdfs.tools.offlineImageViewer.OfflineImageViewerPB;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authorize.ProxyUsers;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenSecretManager;
import org.apache.hadoop.util.ToolRunner;

/**
 * Starts HDFS as the site files on the class path describe it, and then runs a command for each line of
 * tab-separated words. A command's output goes to the file named by its first word, and its status is the answer.
 */
public final class Cluster {
  private final Configuration conf = new HdfsConfiguration();
  private final MiniDFSCluster cluster;

  private Cluster(File directory, String[] hosts, String[] racks) throws Exception {
    UserGroupInformation.setConfiguration(conf);
    String scheme = conf.get("dfs.http.policy").equals("HTTPS_ONLY") ? "https" : "http";
    MiniDFSNNTopology.NSConf service = new MiniDFSNNTopology.NSConf("ns1");
    for (String id : conf.getTrimmedStrings("dfs.ha.namenodes.ns1")) {
      service.addNN(new MiniDFSNNTopology.NNConf(id).setIpcPort(port("rpc", id)).setHttpPort(port(scheme, id)));
    }
    cluster =
        new MiniDFSCluster.Builder(new Configuration(conf), directory)
            .nnTopology(new MiniDFSNNTopology().addNameservice(service))
            .numDataNodes(hosts.length)
            .hosts(hosts)
            .racks(racks)
            .build();
    cluster.transitionToActive(0);
    cluster.waitActive();
  }

  private int port(String kind, String id) {
    return Integer.parseInt(conf.get("dfs.namenode." + kind + "-address.ns1." + id).split(":")[1]);
  }

  private int run(String command, String[] words) throws Exception {
    switch (command) {
      case "dfs":
        return ToolRunner.run(new FsShell(conf), words);
      case "dfsadmin":
        return ToolRunner.run(new DFSAdmin(conf), words);
      case "fsck":
        return ToolRunner.run(new DFSck(conf, System.out), words);
      case "ec":
        return ToolRunner.run(new ECAdmin(conf), words);
      case "oiv":
        return OfflineImageViewerPB.run(words);
      case "activate":
        int next = Integer.parseInt(words[0]);
        cluster.transitionToStandby(1 - next);
        cluster.transitionToActive(next);
        return 0;
      case "stop-datanode":
        cluster.stopDataNode(Integer.parseInt(words[0]));
        return 0;
      case "put":
        put(new File(words[0]), words[1]);
        return 0;
      case "save-image":
        NameNodeAdapter.enterSafeMode(cluster.getNameNode(0), false);
        NameNodeAdapter.saveNamespace(cluster.getNameNode(0));
        NameNodeAdapter.leaveSafeMode(cluster.getNameNode(0));
        NNStorage storage = cluster.getNameNode(0).getFSImage().getStorage();
        System.out.print(storage.getFsImageName(storage.getMostRecentCheckpointTxId()));
        return 0;
      case "tokens":
        printTokens();
        return 0;
      case "httpfs":
        new Thread(Cluster::serveHttpFs).start();
        return 0;
      case "trust-httpfs":
        // Proxy users are one table for the whole JVM, which HttpFS has replaced with its own.
        ProxyUsers.refreshSuperUserGroupsConfiguration(conf);
        return 0;
      default:
        throw new IllegalArgumentException(command);
    }
  }

  /** The shell would take names for URIs and patterns. */
  private void put(File local, String path) throws Exception {
    if (local.isDirectory()) {
      for (File child : local.listFiles()) {
        put(child, path + "/" + child.getName());
      }
    } else {
      try (OutputStream remote = FileSystem.get(conf).create(new Path(path))) {
        Files.copy(local.toPath(), remote);
      }
    }
  }

  /** How many delegation tokens were ever made, and how many are still valid. */
  private void printTokens() throws Exception {
    Object manager = NameNodeAdapter.getDtSecretManager(cluster.getNamesystem(0));
    Field made = AbstractDelegationTokenSecretManager.class.getDeclaredField("delegationTokenSequenceNumber");
    made.setAccessible(true);
    System.out.print(made.get(manager) + " " + cluster.getNamesystem(0).getCurrentTokensCount());
  }

  private static void serveHttpFs() {
    try {
      HttpFSServerWebServer.main(new String[0]);
    } catch (Exception failure) {
      failure.printStackTrace();
    }
  }

  public static void main(String[] arguments) {
    PrintStream answers = System.out;
    System.setOut(System.err);
    try {
      Cluster self = new Cluster(new File(arguments[0]), arguments[1].split(","), arguments[2].split(","));
      answers.println(0);
      BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      for (String line; (line = lines.readLine()) != null; ) {
        String[] words = line.split("\t");
        try (OutputStream file = new FileOutputStream(words[0])) {
          System.setOut(new PrintStream(file, true, "UTF-8"));
          int status = self.run(words[1], Arrays.copyOfRange(words, 2, words.length));
          System.setOut(System.err);
          answers.println(status);
        }
      }
    } catch (Throwable failure) {
      failure.printStackTrace();
    }
    Runtime.getRuntime().halt(0);
  }
}

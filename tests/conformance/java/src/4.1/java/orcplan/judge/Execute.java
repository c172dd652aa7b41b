package orcplan.judge;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.logging.Level;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.DriverFactory;
import org.apache.hadoop.hive.ql.IDriver;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.tez.HiveInputCounters;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.processors.CommandProcessorException;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Runs the statement "sql" in a whole Hive: its compiler, an embedded metastore, and Tez in local
 * mode. Tables last as long as the JVM, and "settings" for one statement.
 */
final class Execute implements Action {
  private static SessionState session;

  @Override
  public JsonObject answer(Request request) throws Exception {
    if (session == null) {
      HiveConf first = configuration(request.text("warehouse"));
      TransactionTables.create(first.get("javax.jdo.option.ConnectionURL"));
      session = SessionState.start(first);
      LogLines.watch("org.apache.tez.dag.history.HistoryEventHandler", Level.INFO, "[HISTORY]");
    }
    HiveConf standing = session.getConf();
    HiveConf conf = new HiveConf(standing);
    request.map("settings").forEach(conf::set);
    session.setConf(conf);
    try (IDriver driver = DriverFactory.newDriver(conf)) {
      driver.compileAndRespond(request.text("sql"));
      List<TezTask> tasks = Utilities.getTezTasks(driver.getPlan().getRootTasks());
      driver.run();
      JsonObject answer = new JsonObject();
      answer.add("counters", inputCounters(tasks));
      answer.add("log", Judge.array(LogLines.drain()));
      return answer;
    } catch (CommandProcessorException refusal) {
      return Judge.describe("error", refusal);
    } finally {
      session.setConf(standing);
    }
  }

  private static JsonObject inputCounters(List<TezTask> tasks) {
    JsonObject counters = new JsonObject();
    for (TezTask task : tasks) {
      if (task.getTezCounters() != null) {
        task.getTezCounters()
            .getGroup(HiveInputCounters.class.getName())
            .forEach(counter -> counters.addProperty(counter.getName(), counter.getValue()));
      }
    }
    return counters;
  }

  /** Only what running in one process needs: every setting that moves a count keeps its default. */
  private static HiveConf configuration(String warehouse) {
    String temporary = System.getProperty("java.io.tmpdir");
    String[][] settings = {
      {"javax.jdo.option.ConnectionURL", "jdbc:derby:memory:queries;create=true"},
      {"datanucleus.schema.autoCreateAll", "true"},
      {"hive.metastore.schema.verification", "false"},
      // Storing column statistics needs tables that only the metastore's own scripts create.
      {"hive.stats.column.autogather", "false"},
      // HiveServer2 declares these, and the metastore makes no transactional table without them.
      {
        "hive.metastore.client.capabilities",
        "EXTREAD,EXTWRITE,HIVEBUCKET2,HIVEFULLACIDREAD,HIVEFULLACIDWRITE,HIVEMANAGEDINSERTREAD,"
            + "HIVEMANAGEDINSERTWRITE,HIVEMANAGESTATS,CONNECTORREAD,CONNECTORWRITE"
      },
      {"hive.metastore.warehouse.dir", "file://" + warehouse},
      {"hive.exec.scratchdir", temporary + "/hive"},
      {"hive.exec.local.scratchdir", temporary + "/local"},
      {"hive.user.install.directory", temporary + "/user"},
      {"hadoop.tmp.dir", temporary + "/hadoop"},
      {"hive.execution.engine", "tez"},
      {"hive.query.results.cache.enabled", "false"},
      {"tez.local.mode", "true"},
      {"tez.local.mode.without.network", "true"},
      {"tez.ignore.lib.uris", "true"},
      {"tez.runtime.optimize.local.fetch", "true"},
      {"tez.runtime.io.sort.mb", "8"},
      {"tez.am.tez-ui.webservice.enable", "false"},
    };
    HiveConf conf = new HiveConf();
    for (String[] setting : settings) {
      conf.set(setting[0], setting[1]);
      // The metastore and Hive's helper threads make configurations of their own.
      System.setProperty(setting[0], setting[1]);
    }
    PlacedFileSystem.register(conf, "placed");
    return conf;
  }
}

package orcplan.judge;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects what the planners log. Everything else reaches stderr only if it is severe. */
final class LogLines extends Handler {
  /** The logging framework holds loggers weakly, and would forget their levels. */
  private static final List<Logger> WATCHED = new ArrayList<>();

  private static final List<String> LINES = new ArrayList<>();

  /** Only messages that start with this are kept. */
  private final String prefix;

  private LogLines(String prefix) {
    this.prefix = prefix;
  }

  static void install() {
    Logger.getLogger("").setLevel(Level.parse(System.getProperty("judge.log", "SEVERE")));
    watch("org.apache.hadoop.hive.ql.exec.tez.HiveSplitGenerator", Level.INFO, "");
    watch("org.apache.hadoop.hive.ql.exec.tez.SplitGrouper", Level.INFO, "");
    watch("org.apache.tez.mapreduce.grouper.TezSplitGrouper", Level.INFO, "");
    if (!Boolean.getBoolean("judge.timing")) {
      // Debug logging names each directory's strategy, but also formats a line for every split.
      watch("org.apache.hadoop.hive.ql.io.orc.OrcInputFormat", Level.FINE, "Split strategy: ");
    }
  }

  static void watch(String className, Level level, String prefix) {
    Logger logger = Logger.getLogger(className);
    logger.setLevel(level);
    logger.setUseParentHandlers(false);
    logger.addHandler(new LogLines(prefix));
    WATCHED.add(logger);
  }

  /** Returns the lines logged since the last call. */
  static List<String> drain() {
    synchronized (LINES) {
      List<String> lines = new ArrayList<>(LINES);
      LINES.clear();
      return lines;
    }
  }

  @Override
  public void publish(LogRecord record) {
    if (record.getMessage() != null && record.getMessage().startsWith(prefix)) {
      synchronized (LINES) {
        LINES.add(record.getMessage());
      }
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}

package orcplan.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.Text;

/**
 * Local files, listed in name order as HDFS lists them, with the blocks of the current placement. A
 * file that the placement leaves out has the local file system's own location and block size.
 */
public final class PlacedFileSystem extends RawLocalFileSystem {
  private URI uri;

  /** Serves placed:///, or another scheme for a test that needs Hive to see its name. */
  static void register(Configuration conf, String scheme) {
    conf.set("fs." + scheme + ".impl", PlacedFileSystem.class.getName());
    conf.setBoolean("fs." + scheme + ".impl.disable.cache", true);
  }

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    super.initialize(name, conf);
    uri = name.resolve("/");
  }

  @Override
  public URI getUri() {
    return uri == null ? super.getUri() : uri;
  }

  @Override
  public String getScheme() {
    return getUri().getScheme();
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    BasicFileAttributes file;
    try {
      file = Files.readAttributes(pathToFile(path).toPath(), BasicFileAttributes.class);
    } catch (FileSystemException absent) {
      throw new FileNotFoundException("File " + path + " does not exist");
    }
    long length = file.isDirectory() ? 0 : file.size();
    long modified = file.lastModifiedTime().toMillis();
    return new FileStatus(
        length, file.isDirectory(), 1, blockSize(path), modified, makeQualified(path));
  }

  /** A report shows the block size only of a file of several blocks. */
  private long blockSize(Path path) {
    List<BlockLocation> blocks = blocks(path);
    if (blocks == null) {
      return getDefaultBlockSize(path);
    }
    long first = blocks.isEmpty() ? 0 : blocks.get(0).getLength();
    long configured = getConf().getLongBytes("dfs.blocksize", 128L << 20);
    return blocks.size() > 1 ? first : Math.max(first, configured);
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    if (pathToFile(path).isFile()) {
      return new FileStatus[] {getFileStatus(path)};
    }
    FileStatus[] statuses = super.listStatus(path);
    Map<Text, FileStatus> byName = new TreeMap<>();
    for (FileStatus status : statuses) {
      byName.put(new Text(status.getPath().getName().getBytes(UTF_8)), status);
    }
    return byName.values().toArray(statuses);
  }

  @Override
  public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length)
      throws IOException {
    List<BlockLocation> blocks = blocks(file.getPath());
    if (blocks == null) {
      return super.getFileBlockLocations(file, start, length);
    }
    return blocks.stream()
        .filter(b -> b.getOffset() < start + length && start < b.getOffset() + b.getLength())
        .toArray(BlockLocation[]::new);
  }

  private static List<BlockLocation> blocks(Path path) {
    return Placement.current.blocks(path.toUri().getPath());
  }

  /** Without Hadoop's native library this would start a chmod process for every scratch file. */
  @Override
  public void setPermission(Path path, FsPermission permission) {}
}

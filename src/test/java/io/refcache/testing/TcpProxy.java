package io.refcache.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A link between two loopback ports that a test can break in the ways that networks break. */
public final class TcpProxy implements AutoCloseable {
  public enum Direction {
    TO_SERVER,
    TO_CLIENT
  }

  private enum Mode {
    PASS,
    SWALLOW,
    RESET
  }

  private record Trap(Predicate<String> request, CompletableFuture<Void> answered) {}

  private final int port = Ports.free();
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private final Set<Direction> paused = ConcurrentHashMap.newKeySet();
  private final Map<Direction, Duration> delays = new ConcurrentHashMap<>();
  private final Map<Direction, Long> bytes = new ConcurrentHashMap<>();
  private final AtomicReference<Trap> trap = new AtomicReference<>();
  private volatile Consumer<String> observer = request -> {};
  private volatile Mode mode = Mode.PASS;
  private volatile int targetPort;
  private ServerSocket listener;
  private Thread acceptor;

  /** Starts passing connections on to {@code targetPort}. */
  public TcpProxy(int targetPort) {
    this.targetPort = targetPort;
    listen();
  }

  public int port() {
    return port;
  }

  /** As {@code 127.0.0.1:port}. */
  public String address() {
    return "127.0.0.1:" + port;
  }

  /** Ends every fault. Connections that lost bytes are cut, as they cannot go on. */
  public void pass() {
    mode = Mode.PASS;
    paused.clear();
    delays.clear();
    trap.set(null);
    links.stream().filter(link -> link.lostBytes).forEach(Link::cut);
    listen();
  }

  /** Closes the port and cuts all connections. */
  public synchronized void refuse() {
    closeQuietly(listener);
    try {
      acceptor.join(); // The port stays bound until accept() has returned.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    cutConnections();
  }

  /** Takes connections and bytes, on old connections too, and delivers nothing. */
  public void swallow() {
    mode = Mode.SWALLOW;
    listen();
  }

  /** Cuts all connections, and resets each new one. */
  public void reset() {
    mode = Mode.RESET;
    listen();
    cutConnections();
  }

  /** Holds each piece of data back for {@code delay}. */
  public void delay(Direction direction, Duration delay) {
    delays.put(direction, delay);
  }

  /** Holds data back, losing none, until {@link #pass}. */
  public void pause(Direction direction) {
    paused.add(direction);
  }

  public void cutConnections() {
    links.forEach(Link::cut);
  }

  /**
   * Once: forwards the next request whose bytes, read as Latin-1, match, and cuts that connection
   * in place of delivering the answer. The result completes when the server has answered.
   */
  public CompletableFuture<Void> cutAfterRequest(Predicate<String> request) {
    var answered = new CompletableFuture<Void>();
    trap.set(new Trap(request, answered));
    return answered;
  }

  /** Shows each piece of data for the server, as Latin-1, to {@code newObserver} before it goes. */
  public void observeRequests(Consumer<String> newObserver) {
    observer = newObserver;
  }

  /** Sends new connections to another port. Old ones stay where they are. */
  public void retarget(int otherPort) {
    targetPort = otherPort;
  }

  /** How many bytes have been delivered. */
  public long bytes(Direction direction) {
    return bytes.getOrDefault(direction, 0L);
  }

  @Override
  public void close() {
    refuse();
  }

  private synchronized void listen() {
    if (listener != null && !listener.isClosed()) {
      return;
    }
    try {
      var socket = new ServerSocket(port, 1024, InetAddress.getLoopbackAddress());
      listener = socket;
      acceptor = spawn(() -> accept(socket));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void accept(ServerSocket socket) {
    try {
      while (true) {
        var link = new Link(socket.accept());
        links.add(link);
        spawn(link::open);
      }
    } catch (IOException e) {
      closeQuietly(socket);
    }
  }

  private static Thread spawn(Runnable task) {
    var thread = new Thread(task, "tcp-proxy");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException ignored) {
      // It is of no further use either way.
    }
  }

  private final class Link {
    private final Socket client;
    private final Socket server = new Socket();
    private volatile boolean lostBytes;
    private volatile Trap sprung;

    Link(Socket client) {
      this.client = client;
    }

    void open() {
      try {
        if (mode == Mode.RESET) {
          cut();
          return;
        }
        server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), targetPort));
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        spawn(() -> pump(server, client, Direction.TO_CLIENT));
        pump(client, server, Direction.TO_SERVER);
      } catch (IOException e) {
        cut();
      }
    }

    void cut() {
      try {
        client.setSoLinger(true, 0); // Makes the close a reset.
      } catch (IOException ignored) {
        // It is closed already.
      }
      end();
    }

    private void end() {
      closeQuietly(client);
      closeQuietly(server);
      links.remove(this);
    }

    private void pump(Socket from, Socket to, Direction direction) {
      byte[] buffer = new byte[65_536];
      try {
        for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
          holdBack(direction, to);
          if (direction == Direction.TO_SERVER) {
            inspect(new String(buffer, 0, count, ISO_8859_1));
          } else if (sprung != null) {
            cut();
            sprung.answered().complete(null);
            return;
          }
          if (mode == Mode.SWALLOW) {
            lostBytes = true;
          }
          if (!lostBytes) {
            bytes.merge(direction, (long) count, Long::sum);
            to.getOutputStream().write(buffer, 0, count);
          } else if (mode != Mode.SWALLOW) {
            cut();
          }
        }
        end();
      } catch (IOException | InterruptedException e) {
        cut();
      }
    }

    private void inspect(String request) {
      observer.accept(request);
      Trap armed = trap.get();
      if (armed != null && armed.request().test(request) && trap.compareAndSet(armed, null)) {
        sprung = armed;
      }
    }

    private void holdBack(Direction direction, Socket to) throws InterruptedException {
      Duration delay = delays.get(direction);
      if (delay != null) {
        Thread.sleep(delay.toMillis());
      }
      while (paused.contains(direction) && !to.isClosed()) {
        Thread.sleep(5);
      }
    }
  }
}

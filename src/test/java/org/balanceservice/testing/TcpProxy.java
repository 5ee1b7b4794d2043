package org.balanceservice.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** A loopback TCP proxy that misbehaves on request, until {@link #restore}. */
public final class TcpProxy implements AutoCloseable {
  private final int port = Ports.free();
  private volatile int target;
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private ServerSocket listener;
  private Thread acceptor;
  private volatile CompletableFuture<Void> connected = new CompletableFuture<>();
  private volatile boolean swallowingNew;
  private volatile boolean holdingRequests;
  private volatile boolean holdingAnswers;
  private volatile boolean droppingAnswers;
  private volatile Duration delay = Duration.ZERO;

  private TcpProxy(int target) {
    this.target = target;
  }

  /** Starts a proxy to a loopback port. */
  public static TcpProxy to(int target) {
    var proxy = new TcpProxy(target);
    proxy.restore();
    return proxy;
  }

  public int port() {
    return port;
  }

  /** New connections go to this loopback port. */
  public void redirect(int target) {
    this.target = target;
  }

  /** Ends when a client next connects. */
  public CompletableFuture<Void> nextConnection() {
    connected = new CompletableFuture<>();
    return connected;
  }

  /** Resets the open connections. New ones work. */
  public void reset() {
    links.forEach(Link::reset);
  }

  /** Resets the open connections and refuses new ones. */
  public synchronized void refuse() {
    if (listener != null) {
      Unchecked.run(listener::close);
      Unchecked.run(acceptor::join);
      listener = null;
    }
    reset();
  }

  /**
   * The open connections go silent for good, as behind a firewall that forgot them: bytes vanish
   * and neither end learns when the other closes. New ones work.
   */
  public void swallowExisting() {
    links.forEach(link -> link.swallowing = true);
  }

  /** As {@link #swallowExisting}, and so for each connection made before {@link #restore}. */
  public void swallowAll() {
    swallowingNew = true;
    swallowExisting();
  }

  /** Keeps traffic back in both directions, and delivers it on {@link #restore}. */
  public void hold() {
    holdingRequests = true;
    holdingAnswers = true;
  }

  /** Lets requests reach the server, and keeps its answers back until {@link #restore}. */
  public void holdAnswers() {
    holdingAnswers = true;
  }

  /** Lets requests reach the server, and resets each connection in place of its answer. */
  public void dropAnswers() {
    droppingAnswers = true;
  }

  /** Delays each piece of traffic, in each direction. */
  public void delay(Duration delay) {
    this.delay = delay;
  }

  /** Works normally again. Swallowed connections stay silent. */
  public synchronized void restore() {
    swallowingNew = false;
    holdingRequests = false;
    holdingAnswers = false;
    droppingAnswers = false;
    delay = Duration.ZERO;
    if (listener == null) {
      ServerSocket socket = Unchecked.get(ServerSocket::new);
      Unchecked.run(
          () -> socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1000));
      listener = socket;
      acceptor = background(() -> accept(socket));
    }
  }

  @Override
  public void close() {
    refuse();
  }

  private void accept(ServerSocket socket) {
    while (true) {
      Link link;
      try {
        link = new Link(socket.accept());
      } catch (IOException closed) {
        return;
      }
      links.add(link);
      connected.complete(null);
      if (swallowingNew) {
        link.swallowing = true;
      }
      background(link::open);
    }
  }

  private Thread background(Runnable task) {
    var thread = new Thread(task, "proxy-" + port);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** One client's connection, and the one made for it to the server. */
  private final class Link {
    private final Socket client;
    private final Socket server = new Socket();
    private volatile boolean swallowing;

    Link(Socket client) {
      this.client = client;
    }

    void open() {
      try {
        server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), target));
        server.setTcpNoDelay(true);
        client.setTcpNoDelay(true);
      } catch (IOException e) {
        reset();
        return;
      }
      background(() -> pump(server, client, true));
      pump(client, server, false);
    }

    private void pump(Socket from, Socket to, boolean answers) {
      byte[] buffer = new byte[16 * 1024];
      try {
        for (int n; (n = from.getInputStream().read(buffer)) >= 0; ) {
          if (answers && droppingAnswers) {
            reset();
            return;
          }
          linger(answers);
          if (!swallowing) {
            to.getOutputStream().write(buffer, 0, n);
          }
        }
        linger(answers);
        if (!swallowing) {
          links.remove(this);
          to.close();
        }
        from.close();
      } catch (IOException e) {
        if (!swallowing) {
          reset();
        }
      }
    }

    private void linger(boolean answers) {
      while ((answers ? holdingAnswers : holdingRequests) && links.contains(this)) {
        Unchecked.sleep(Duration.ofMillis(2));
      }
      if (!delay.isZero()) {
        Unchecked.sleep(delay);
      }
    }

    void reset() {
      links.remove(this);
      abort(client);
      abort(server);
    }

    private static void abort(Socket socket) {
      try (socket) {
        socket.setSoLinger(true, 0);
      } catch (IOException alreadyClosed) {
        // Closed is what was asked for.
      }
    }
  }
}

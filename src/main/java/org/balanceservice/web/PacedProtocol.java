package org.balanceservice.web;

import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.tomcat.util.net.NioChannel;
import org.apache.tomcat.util.net.NioEndpoint;
import org.apache.tomcat.util.net.SocketEvent;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.balanceservice.concurrent.FewThreads;

/**
 * Tomcat's HTTP/1.1, with a poller that looks for more requests only once the threads have taken
 * the last ones. A socket that is answered between two looks stays in epoll, which saves each
 * request two {@code epoll_ctl} calls and a wake-up of the poller. Public because Tomcat creates it
 * by name.
 */
public final class PacedProtocol extends Http11NioProtocol {
  public PacedProtocol() {
    super(new Endpoint());
  }

  private static final class Endpoint extends NioEndpoint {
    @Override
    public boolean processSocket(
        SocketWrapperBase<NioChannel> socket, SocketEvent event, boolean dispatch) {
      boolean handedOver = super.processSocket(socket, event, dispatch);
      if (endsALook() && getExecutor() instanceof FewThreads threads) {
        threads.awaitBacklog();
      }
      return handedOver;
    }

    /** The poller removes each key before it hands the socket over. Other threads get here too. */
    private boolean endsALook() {
      Poller poller = getPoller();
      return poller != null
          && Thread.currentThread().getName().endsWith("-Poller")
          && poller.getSelector().selectedKeys().isEmpty();
    }
  }
}

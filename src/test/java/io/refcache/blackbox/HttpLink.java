package io.refcache.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One kept-alive HTTP/1.1 connection for one thread. Unlike the JDK's clients it never sends a
 * request again by itself, which would falsify the history, and it leaves the cores to the servers.
 */
final class HttpLink implements AutoCloseable {
  /** With status 0, there was no answer and the body says why. */
  record Answer(int status, String body) {}

  private final InetSocketAddress address;
  private final String headers;
  private @Nullable Socket socket;
  private InputStream input = InputStream.nullInputStream();

  HttpLink(InetSocketAddress address, String headers) {
    this.headers = headers;
    this.address = address;
  }

  /** The path and the body must be ASCII. */
  Answer send(String method, String path, String body, Duration timeout) {
    try {
      if (socket == null) {
        socket = new Socket();
        socket.setTcpNoDelay(true);
        socket.connect(address, (int) timeout.toMillis());
        input = new BufferedInputStream(socket.getInputStream());
      }
      socket.setSoTimeout((int) timeout.toMillis());
      String request =
          (method + " " + path + " HTTP/1.1\r\n")
              + ("Host: " + address.getHostString() + "\r\n")
              + headers
              + (body.isEmpty() ? "" : "Content-Type: application/json\r\n")
              + ("Content-Length: " + body.length() + "\r\n\r\n" + body);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return receive();
    } catch (IOException e) {
      close();
      return new Answer(0, e.toString());
    }
  }

  /** The next request connects again. */
  @Override
  public void close() {
    try (Socket closing = socket) {
      socket = null;
    } catch (IOException ignored) {
      // It is not used again either way.
    }
  }

  private Answer receive() throws IOException {
    int status = Integer.parseInt(line().substring(9, 12));
    int length = 0;
    boolean chunked = false;
    boolean last = false;
    for (String header = line(); !header.isEmpty(); header = line()) {
      String lower = header.toLowerCase(Locale.ROOT);
      if (lower.startsWith("content-length:")) {
        length = Integer.parseInt(lower.substring(lower.indexOf(':') + 1).strip());
      }
      chunked |= lower.equals("transfer-encoding: chunked");
      last |= lower.equals("connection: close");
    }
    byte[] body = chunked ? chunks() : bytes(length);
    if (last) {
      close();
    }
    return new Answer(status, new String(body, UTF_8));
  }

  private byte[] chunks() throws IOException {
    var body = new ByteArrayOutputStream();
    int size;
    do {
      size = Integer.parseInt(line(), 16);
      body.write(bytes(size));
      line();
    } while (size > 0);
    return body.toByteArray();
  }

  private byte[] bytes(int count) throws IOException {
    byte[] bytes = input.readNBytes(count);
    if (bytes.length < count) {
      throw new EOFException("The answer is cut off");
    }
    return bytes;
  }

  private String line() throws IOException {
    var line = new StringBuilder();
    for (int next = input.read(); next != '\n'; next = input.read()) {
      if (next < 0) {
        throw new EOFException("The connection was closed");
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }
}

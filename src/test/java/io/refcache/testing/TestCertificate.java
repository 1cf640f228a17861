package io.refcache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate and its key, as PEM. It is its own authority. */
public record TestCertificate(String certificate, String key) {
  /** The addresses that tests give to nodes and pods. */
  private static final String LOOPBACK =
      IntStream.range(1, 50).mapToObj(last -> ",IP:127.0.0." + last).collect(joining());

  public static TestCertificate of(String host) {
    Path folder = Reaper.temporaryFolder("certificate");
    Path certificate = folder.resolve("tls.crt");
    Path key = folder.resolve("tls.key");
    Programs.run(
        Programs.require("openssl").toString(),
        "req",
        "-x509",
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:P-256",
        "-nodes",
        "-subj",
        "/CN=" + folder.getFileName(),
        "-addext",
        "subjectAltName=DNS:" + host + LOOPBACK,
        "-keyout",
        key.toString(),
        "-out",
        certificate.toString());
    try {
      return new TestCertificate(Files.readString(certificate), Files.readString(key));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For a client that trusts only these. */
  public static SSLContext trusting(TestCertificate... authorities)
      throws GeneralSecurityException, IOException {
    var store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    for (TestCertificate each : authorities) {
      for (var certificate :
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(each.certificate.getBytes(UTF_8)))) {
        store.setCertificateEntry("" + store.size(), certificate);
      }
    }
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    var context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}

package io.refcache.server;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import io.vertx.core.Vertx;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Finds what would keep clients or peers from connecting, before a certificate is installed. */
final class CertificateChecks {
  private CertificateChecks() {}

  /** The chain of each key, which must fit it and be valid today. */
  static List<List<X509Certificate>> chains(Vertx vertx, KeyCertOptions options) throws Exception {
    var keys = (X509KeyManager) options.getKeyManagerFactory(vertx).getKeyManagers()[0];
    List<List<X509Certificate>> chains = new ArrayList<>();
    for (var type :
        Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA").entrySet()) {
      for (String alias :
          requireNonNullElse(keys.getServerAliases(type.getKey(), null), new String[0])) {
        X509Certificate[] chain = keys.getCertificateChain(alias);
        requireValidToday(chain[0]);
        var signature = Signature.getInstance(type.getValue());
        signature.initSign(keys.getPrivateKey(alias));
        byte[] signed = signature.sign();
        signature.initVerify(chain[0].getPublicKey());
        checkArgument(signature.verify(signed), "the key does not belong to the certificate");
        chains.add(List.of(chain));
      }
    }
    checkArgument(!chains.isEmpty(), "there is no RSA, EC or EdDSA key with a certificate");
    return chains;
  }

  /** Peers have the same files, so they will judge as this node does. */
  static void requirePeersAccept(
      Vertx vertx,
      List<List<X509Certificate>> chains,
      PemTrustOptions authorities,
      @Nullable String serverName)
      throws Exception {
    var trust = (X509TrustManager) authorities.getTrustManagerFactory(vertx).getTrustManagers()[0];
    for (List<X509Certificate> chain : chains) {
      try {
        trust.checkServerTrusted(chain.toArray(X509Certificate[]::new), "UNKNOWN");
      } catch (CertificateException e) {
        throw new CertificateException(
            "refcache.peers.tls.trusted-certificates does not vouch for it", e);
      }
      checkArgument(
          serverName == null || names(chain.get(0), serverName), "it does not name %s", serverName);
    }
  }

  private static void requireValidToday(X509Certificate certificate) {
    Instant from = certificate.getNotBefore().toInstant();
    Instant until = certificate.getNotAfter().toInstant();
    checkArgument(
        Range.closed(from, until).contains(Instant.now()),
        "it is valid only from %s until %s",
        from,
        until);
  }

  /** One without alternative names passes, and is left to the peers. */
  private static boolean names(X509Certificate certificate, String host)
      throws CertificateException {
    Collection<List<?>> names = certificate.getSubjectAlternativeNames();
    String wildcard = host.replaceFirst("[^.]*", "*");
    return names == null
        || names.stream()
            .map(name -> String.valueOf(name.get(1)))
            .anyMatch(name -> name.equalsIgnoreCase(host) || name.equalsIgnoreCase(wildcard));
  }
}

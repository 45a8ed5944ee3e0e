package dev.millrace.connector.jdbc.cdc.binlog;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Locale;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Protects the binlog's connection as the JDBC driver's properties say to protect its own. */
final class ReplicaTls {
    private ReplicaTls() {}

    static void configure(BinaryLogClient client, Replica replica) throws IOException {
        SSLMode mode = mode(replica);
        client.setSSLMode(mode);
        if (mode == SSLMode.DISABLED) {
            return;
        }
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            boolean verifies = mode == SSLMode.VERIFY_CA || mode == SSLMode.VERIFY_IDENTITY;
            context.init(keys(replica), verifies ? trusted(replica) : new TrustManager[] {new AnyServer()}, null);
            client.setSslSocketFactory(socket -> {
                try {
                    return (SSLSocket)
                            context.getSocketFactory().createSocket(socket, replica.host(), replica.port(), true);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    /** Without sslMode, the driver's three older properties decide. */
    private static SSLMode mode(Replica replica) {
        Optional<String> named = replica.property("sslMode");
        if (named.isPresent()) {
            return SSLMode.valueOf(named.get().toUpperCase(Locale.ROOT));
        } else if (!isOn(replica, "useSSL", true)) {
            return SSLMode.DISABLED;
        } else if (isOn(replica, "verifyServerCertificate", false)) {
            return SSLMode.VERIFY_CA;
        }
        return isOn(replica, "requireSSL", false) ? SSLMode.REQUIRED : SSLMode.PREFERRED;
    }

    private static boolean isOn(Replica replica, String property, boolean fallback) {
        return replica.property(property)
                .map(value -> value.equalsIgnoreCase("true") || value.equalsIgnoreCase("yes"))
                .orElse(fallback);
    }

    private static KeyManager[] keys(Replica replica) throws GeneralSecurityException, IOException {
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store(replica, "client"), password(replica, "client").orElseGet(() -> new char[0]));
        return factory.getKeyManagers();
    }

    private static TrustManager[] trusted(Replica replica) throws GeneralSecurityException, IOException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store(replica, "trust"));
        return factory.getTrustManagers();
    }

    private static @Nullable KeyStore store(Replica replica, String use) throws GeneralSecurityException, IOException {
        Optional<String> url = replica.property(use + "CertificateKeyStoreUrl");
        if (url.isEmpty()) {
            return null;
        }
        KeyStore store = KeyStore.getInstance(
                replica.property(use + "CertificateKeyStoreType").orElse("JKS"));
        try (InputStream input = URI.create(url.get()).toURL().openStream()) {
            store.load(input, password(replica, use).orElse(null));
        }
        return store;
    }

    private static Optional<char[]> password(Replica replica, String use) {
        return replica.property(use + "CertificateKeyStorePassword").map(String::toCharArray);
    }

    /** The modes PREFERRED and REQUIRED encrypt, and do not check who the server is. */
    private static final class AnyServer implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authentication) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authentication) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}

package dev.millrace.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.broker.EmbeddedBroker;
import dev.millrace.connector.kafka.Topics;
import dev.millrace.connector.kerberos.server.Realm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/**
 * One broker with a listener for each protocol. The plain one may do anything. A topic whose name begins with a Kerberos
 * user's is that user's alone. Every session must log in again every two seconds, so it cannot outlive its ticket.
 */
final class SecuredBroker implements AutoCloseable {
    static final String USER = "analyst";
    static final String PASSWORD = "tr0ub4dor";
    static final String STORE_PASSWORD = "st0rekey";

    final String sasl = "127.0.0.1:" + Realm.freePort();
    final String saslTls = "127.0.0.1:" + Realm.freePort();
    final String mutualTls = "127.0.0.1:" + Realm.freePort();

    /** The broker's key and certificate, which also serve as its clients' and as their authority. */
    final Path store;

    private final EmbeddedBroker broker;

    SecuredBroker(Path directory, Realm realm) throws Exception {
        store = newStore(Files.createDirectories(directory).resolve("broker.p12"));
        Map<String, String> settings = new HashMap<>(Map.of(
                "listeners", "SASL_PLAINTEXT://" + sasl + ",SASL_SSL://" + saslTls + ",SSL://" + mutualTls,
                "listener.security.protocol.map",
                        "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL",
                "sasl.enabled.mechanisms", "GSSAPI,PLAIN,SCRAM-SHA-512",
                "sasl.kerberos.service.name", "kafka",
                "connections.max.reauth.ms", "2000",
                "ssl.client.auth", "required",
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "allow.everyone.if.no.acl.found", "true",
                "super.users", "User:ANONYMOUS"));
        for (String kind : List.of("keystore", "truststore")) {
            settings.put("ssl." + kind + ".location", store.toString());
            settings.put("ssl." + kind + ".password", STORE_PASSWORD);
        }
        for (String listener : List.of("listener.name.sasl_plaintext.", "listener.name.sasl_ssl.")) {
            settings.put(
                    listener + "gssapi.sasl.jaas.config",
                    "com.sun.security.auth.module.Krb5LoginModule required isInitiator=false useKeyTab=true storeKey=true keyTab=\"%s\" principal=\"%s\";"
                            .formatted(realm.keytab("kafka"), Realm.principal("kafka")));
            settings.put(
                    listener + "plain.sasl.jaas.config",
                    "org.apache.kafka.common.security.plain.PlainLoginModule required user_" + USER + "=\"" + PASSWORD
                            + "\";");
            settings.put(
                    listener + "scram-sha-512.sasl.jaas.config",
                    "org.apache.kafka.common.security.scram.ScramLoginModule required;");
        }
        broker = EmbeddedBroker.start(
                directory.resolve("data"), directory.resolve("broker.log"), realm.javaOptions(), settings);
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
            admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                            USER, new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), PASSWORD)))
                    .all()
                    .get();
            admin.createAcls(Realm.USERS.stream().map(SecuredBroker::ownTopics).toList())
                    .all()
                    .get();
        }
    }

    /** A key with a certificate that it has signed itself. */
    static Path newStore(Path file) throws IOException, InterruptedException {
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=broker",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        STORE_PASSWORD)
                .redirectErrorStream(true)
                .start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        assertThat(keytool.waitFor()).as(output).isZero();
        return file;
    }

    void produce(String topic, String... lines) {
        new Topics(broker.address())
                .produce(
                        topic,
                        Stream.of(lines).map(line -> line.getBytes(UTF_8)).iterator(),
                        OptionalInt.empty(),
                        OptionalLong.empty());
    }

    List<String> consume(String topic) {
        List<String> lines = new ArrayList<>();
        new Topics(broker.address()).consume(topic, false, message -> lines.add(new String(message, UTF_8)));
        return lines;
    }

    @Override
    public void close() {
        broker.close();
    }

    private static AclBinding ownTopics(String user) {
        return new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, user, PatternType.PREFIXED),
                new AccessControlEntry("User:" + user, "*", AclOperation.ALL, AclPermissionType.ALLOW));
    }
}

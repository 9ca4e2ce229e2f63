// Exchanges fresh HQC keys between Bouncy Castle and hqc_peer. Arguments: PEER COUNT.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import org.bouncycastle.pqc.crypto.hqc.*;

public class HqcExchange {
  static final HexFormat HEX = HexFormat.of();
  static final SecureRandom RANDOM = new SecureRandom();
  static PrintWriter requests;
  static BufferedReader responses;

  static byte[][] sendRequest(int level, String request, byte[]... arguments) throws IOException {
    requests.print(level + " " + request);
    for (byte[] argument : arguments) requests.print(" " + HEX.formatHex(argument));
    requests.println();
    String line = responses.readLine();
    if (line == null) throw new IOException("the peer did not answer '" + request + "'");
    return Arrays.stream(line.split(" ")).map(HEX::parseHex).toArray(byte[][]::new);
  }

  static void assertSecretsEqual(String description, byte[] expected, byte[] actual) {
    if (!Arrays.equals(expected, actual)) {
      throw new AssertionError("the secrets differ: " + description);
    }
  }

  /** Both sides decapsulate the ciphertext, and then again with one bit flipped. */
  static void checkDecapsulation(int level, HQCPrivateKeyParameters key, byte[] ciphertext,
      byte[] secret) throws IOException {
    var extractor = new HQCKEMExtractor(key);
    byte[] bytes = key.getEncoded();
    assertSecretsEqual("Bouncy Castle decapsulates", secret, extractor.extractSecret(ciphertext));
    assertSecretsEqual("qcmdpc decapsulates", secret,
        sendRequest(level, "decapsulate", bytes, ciphertext)[0]);
    ciphertext[RANDOM.nextInt(ciphertext.length)] ^= 1 << RANDOM.nextInt(8);
    assertSecretsEqual("both reject", extractor.extractSecret(ciphertext),
        sendRequest(level, "decapsulate", bytes, ciphertext)[0]);
  }

  static void runExchanges(int level, HQCParameters set, int count) throws IOException {
    var generator = new HQCKeyPairGenerator();
    generator.init(new HQCKeyGenerationParameters(RANDOM, set));
    for (int i = 0; i < count; i++) {
      var bouncyCastleKeys = generator.generateKeyPair();
      byte[][] qcmdpcEncapsulation =
          sendRequest(level, "encapsulate",
              ((HQCPublicKeyParameters) bouncyCastleKeys.getPublic()).getEncoded());
      checkDecapsulation(level, (HQCPrivateKeyParameters) bouncyCastleKeys.getPrivate(),
          qcmdpcEncapsulation[0], qcmdpcEncapsulation[1]);

      byte[][] qcmdpcKeys = sendRequest(level, "generate");
      var bouncyCastleEncapsulation = new HQCKEMGenerator(RANDOM)
          .generateEncapsulated(new HQCPublicKeyParameters(set, qcmdpcKeys[0]));
      checkDecapsulation(level, new HQCPrivateKeyParameters(set, qcmdpcKeys[1]),
          bouncyCastleEncapsulation.getEncapsulation(), bouncyCastleEncapsulation.getSecret());
    }
    System.out.printf("HQC-%d: %d exchanges and rejections in each direction agree%n", level, count);
  }

  public static void main(String[] arguments) throws IOException {
    Process peer =
        new ProcessBuilder(arguments[0]).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    requests = new PrintWriter(peer.outputWriter(), true);
    responses = peer.inputReader();
    int count = Integer.parseInt(arguments[1]);
    runExchanges(1, HQCParameters.hqc128, count);
    runExchanges(3, HQCParameters.hqc192, count);
    runExchanges(5, HQCParameters.hqc256, count);
    requests.close();
  }
}

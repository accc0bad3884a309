package dev.holdfast.faults.cluster;

import dev.holdfast.testkit.Node;
import dev.holdfast.testkit.TcpProxy;
import java.util.List;

/**
 * A node with its network.
 *
 * @param front between the clients and the node
 * @param databaseLinks between the node and each database server
 */
public record Member(String name, Node node, TcpProxy front, List<TcpProxy> databaseLinks) {

    /** Ends every fault in its network. */
    public void heal() {
        front.heal();
        databaseLinks.forEach(TcpProxy::heal);
    }

    void close() {
        front.close();
        databaseLinks.forEach(TcpProxy::close);
    }
}

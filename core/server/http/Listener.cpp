#include "core/server/http/Listener.h"

#include "core/server/http/Connection.h"

namespace redrive::server {

namespace {

/// Whoever has one IPv6 address has its whole network of 64 bits.
QByteArray addressOf(const tcp::socket& socket) {
    Trouble gone;
    const asio::ip::address address = socket.remote_endpoint(gone).address();
    if (address.is_v4() || address.to_v6().is_v4_mapped())
        return QByteArray::fromStdString(address.to_string());
    auto bytes = address.to_v6().to_bytes();
    std::fill(bytes.begin() + 8, bytes.end(), 0);
    return QByteArray::fromStdString(asio::ip::address_v6(bytes).to_string());
}

} // namespace

void HttpServer::Listener::accept() {
    accepting = true;
    acceptor.async_accept([this](Trouble trouble, tcp::socket socket) {
        // After a failure, such as running out of descriptors, the next sweep tries again.
        accepting = false;
        if (trouble || stopping())
            return;
        socket.set_option(tcp::no_delay(true), trouble);
        const QByteArray address = addressOf(socket);
        bool welcome = true;
        while (welcome && connections.size() >= limits.connections)
            welcome = evictFor(address);
        const auto connection = std::make_shared<Connection>(*this, ++accepted, std::move(socket), address);
        connections.emplace(accepted, connection);
        ++traffic->connections;
        connection->start(welcome);
        accept();
    });
}

bool HttpServer::Listener::evictFor(const QByteArray& address) {
    QHash<QByteArray, int> shares;
    for (const auto& [id, connection] : connections)
        ++shares[connection->address()];
    // The address with the most connections pays, first with those that the engine is only waiting on.
    const Ticks::time_point now = Ticks::now();
    std::shared_ptr<Connection> victim;
    std::tuple<int, bool, Ticks::duration> worst;
    for (const auto& [id, connection] : connections) {
        const int share = shares.value(connection->address());
        const bool spare = connection->isAwaitingRequest() || connection->isDawdling(now);
        const std::tuple rank{share, spare, now - connection->since()};
        if ((spare || share > shares.value(address) + 1) && rank > worst) {
            worst = rank;
            victim = connection;
        }
    }
    if (victim)
        victim->evict();
    return victim != nullptr;
}

bool HttpServer::Listener::makeRoom(qint64 bytes) {
    const Ticks::time_point now = Ticks::now();
    while (heldBytes > 0 && heldBytes + bytes > limits.heldBytes) {
        std::shared_ptr<Connection> slowest;
        for (const auto& [id, connection] : connections) {
            if (connection->holdsMemory() && connection->isDawdling(now) &&
                (!slowest || connection->since() < slowest->since()))
                slowest = connection;
        }
        if (!slowest)
            return false;
        slowest->evict();
    }
    return true;
}

void HttpServer::Listener::sweep() {
    for (const auto& [id, connection] : std::unordered_map(connections))
        connection->closeIfOverdue(Ticks::now());
    if (hasEnded())
        return;
    if (!stopping() && !accepting)
        accept();
    sweeper.expires_after(std::min<Ticks::duration>(std::chrono::seconds(1), limits.patience));
    sweeper.async_wait([this](Trouble) { sweep(); });
}

void HttpServer::Listener::stop() {
    Trouble ignored;
    acceptor.close(ignored);
    sweeper.cancel();
}

void HttpServer::Listener::deliver(qint64 id, qint64 bodyBytes, engine::Answer answer) {
    --unanswered;
    heldBytes -= bodyBytes;
    if (const auto open = connections.find(id); open != connections.end())
        open->second->answer(std::move(answer));
}

void HttpServer::Listener::forget(qint64 id) {
    traffic->connections -= qint64(connections.erase(id));
    if (hasEnded())
        sweeper.cancel();
}

} // namespace redrive::server

#include "core/engine/team/Tidings.h"

#include "core/engine/flows/Transaction.h"
#include "core/engine/store/Repeating.h"
#include "core/engine/team/Members.h"

namespace redrive::engine {

namespace {

constexpr Duration LongestListen(100);

} // namespace

Tidings::Tidings(StoreAddress address, std::shared_ptr<flows::Watchers> watchers)
    : m_address(std::move(address)), m_watchers(std::move(watchers)) {
    if (isOnServer(m_address))
        m_thread = std::jthread([this](const std::stop_token& stop) { follow(stop); });
}

void Tidings::follow(const std::stop_token& stop) {
    for (; !stop.stop_requested(); rest(stop, 2 * LongestListen)) {
        if (const auto database = connectToStore(m_address))
            std::ignore = sql::guarded([&] { listen(**database, stop); });
        m_watchers->tellOverdue(std::chrono::steady_clock::now());
    }
}

void Tidings::listen(sql::Database& database, const std::stop_token& stop) {
    database.execute(QString("LISTEN ") + SettledChannel);
    // Whatever was said before this is lost.
    tellSettled(database);
    const QByteArray own = QByteArray::number(m_address.engine);
    while (!stop.stop_requested()) {
        if (const QByteArrayList senders = database.notifications(LongestListen); senders.count(own) < senders.size())
            tellSettled(database);
        // An engine with no flows has no monitor to do this.
        m_watchers->tellOverdue(std::chrono::steady_clock::now());
    }
}

void Tidings::tellSettled(sql::Database& database) {
    const std::vector<qint64> watched = m_watchers->watched();
    if (watched.empty())
        return;
    std::vector<qint64> settled;
    for (sql::Rows rows =
             database.select("SELECT id FROM flow_transactions WHERE phase >= ? AND id " + database.inList(),
                             flows::Phase::Recovering, sql::IdList{watched});
         rows.next();)
        settled.push_back(rows.integer());
    m_watchers->tell(settled);
}

} // namespace redrive::engine

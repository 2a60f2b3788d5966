#include "tests/crash/campaign/Senders.h"

namespace redrive::test {

Senders::Senders(Bank& bank, QList<Request> requests, int taken)
    : m_bank(bank), m_caller{bank.engine().admin().baseUrl, "maker"}, m_requests(std::move(requests)), m_taken(taken) {
    constexpr size_t Threads = 6;
    while (m_threads.size() < Threads)
        m_threads.emplace_back([this](const std::stop_token& stop) {
            for (qsizetype next = m_next++; next < m_requests.size(); next = m_next++)
                post(m_requests[next], stop);
        });
}

void Senders::post(const Request& request, const std::stop_token& stop) {
    const QString key = keyOf(request.payment);
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(15))) {
        const Reply reply = m_caller.send("POST", request.path, request.body, key);
        if (reply.status == 0 || reply.status == 409 || reply.status >= 500 || m_bank.paymentLosses().takesNext())
            continue;
        // A transaction that is asked for again may have ended meanwhile, as completed or as parked.
        const bool endedMeanwhile = m_taken == 202 && reply.json()["phase"].hasValue();
        if (reply.status == m_taken || endedMeanwhile) {
            m_bank.noteAcknowledged(request.payment);
        } else {
            const std::lock_guard lock(m_mutex);
            m_surprise = QString("%1 got %2: %3").arg(key, QString::number(reply.status), reply.body);
        }
        ++m_answered;
        return;
    }
}

QString Senders::surprise() const {
    const std::lock_guard lock(m_mutex);
    return m_surprise;
}

} // namespace redrive::test

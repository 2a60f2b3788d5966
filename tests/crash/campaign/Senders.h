#pragma once

#include "tests/crash/campaign/Bank.h"

#include <thread>

namespace redrive::test {

/// Programs that post payments side by side, and repeat each under its key until it is answered.
class Senders {
public:
    struct Request {
        Payment payment = 0;
        QString path;
        QByteArray body;
    };

    /// An answer with the status `taken` acknowledges a payment.
    Senders(Bank& bank, QList<Request> requests, int taken);
    Q_DISABLE_COPY_MOVE(Senders)

    [[nodiscard]] static QString keyOf(Payment payment) { return "pay-" + QString::number(payment); }
    [[nodiscard]] bool areDone() const { return m_answered == m_requests.size(); }
    /// An answer that was neither expected nor a reason to try again; empty if there was none.
    [[nodiscard]] QString surprise() const;

private:
    void post(const Request& request, const std::stop_token& stop);

    Bank& m_bank;
    const Caller m_caller;
    const QList<Request> m_requests;
    const int m_taken;
    std::atomic<qsizetype> m_next = 0;
    std::atomic<qsizetype> m_answered = 0;
    mutable std::mutex m_mutex;
    QString m_surprise;
    std::vector<std::jthread> m_threads;
};

} // namespace redrive::test

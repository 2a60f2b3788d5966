#pragma once

#include "tests/crash/campaign/Audit.h"
#include "tests/crash/campaign/Losses.h"
#include "tests/support/engine/Target.h"

#include <atomic>

namespace redrive::test {

/// Another bank, which takes a payment once for each key. It takes one that is marked "silent" too, but never says so.
class Partner {
public:
    explicit Partner(Losses& losses);

    [[nodiscard]] QByteArray url() const { return m_target.url(); }
    /// While it is down, it answers 503 and takes nothing.
    void setDown(bool down) { m_down = down; }
    [[nodiscard]] qint64 paymentsTaken() const;
    void addTo(Evidence& evidence) const;

private:
    Target::Response take(const Target::Received& request);

    Losses& m_losses;
    std::atomic<bool> m_down = false;
    mutable std::mutex m_mutex;
    QList<Delivery> m_deliveries;
    QHash<QString, Payment> m_taken;
    QSet<Payment> m_lostOnce;
    Target m_target{systemNow};
};

} // namespace redrive::test

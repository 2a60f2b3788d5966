#include "tests/crash/campaign/Partner.h"

#include "core/domain/Json.h"

#include <thread>

namespace redrive::test {

Partner::Partner(Losses& losses) : m_losses(losses) {
    m_target.answerBy([this](const Target::Received& request) { return take(request); });
}

Target::Response Partner::take(const Target::Received& request) {
    // So that a fault finds calls under way.
    std::this_thread::sleep_for(std::chrono::microseconds(300));
    const Json body = Json::parseOrMissing(request.body);
    const Delivery delivery{body["amount"].integer().value_or(0), request.headers["idempotency-key"]};
    const std::lock_guard lock(m_mutex);
    m_deliveries << delivery;
    if (m_down)
        return {.status = 503, .keepAlive = true};
    const bool repeated = m_taken.contains(delivery.key);
    m_taken.insert(delivery.key, delivery.payment);
    if (body["silent"].boolean() == true)
        return {Target::Response::HangUp};
    // Bad luck alone must not use up a step's retries.
    if (!m_lostOnce.contains(delivery.payment) && m_losses.takesNext()) {
        m_lostOnce << delivery.payment;
        return {Target::Response::HangUp};
    }
    Target::Response response = repeated ? replayed(200) : Target::Response{};
    response.keepAlive = true;
    return response;
}

qint64 Partner::paymentsTaken() const {
    const std::lock_guard lock(m_mutex);
    return m_taken.size();
}

void Partner::addTo(Evidence& evidence) const {
    const std::lock_guard lock(m_mutex);
    evidence.deliveries += m_deliveries;
    for (const Payment payment : m_taken) {
        ++evidence.credits[payment];
        evidence.held += payment;
    }
}

} // namespace redrive::test

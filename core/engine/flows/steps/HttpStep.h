#pragma once

#include "core/engine/flows/Flow.h"
#include "core/engine/flows/steps/Answers.h"

namespace redrive::engine::flows {

/// Calls a URL under the step's idempotency key.
class HttpStep : public Task {
public:
    /// Reads the step's settings, and fills in its kind, summary and limits.
    /// The first method is the default.
    HttpStep(const Section& settings, Step& step,
             const QStringList& methods = {"POST", "PUT", "PATCH", "DELETE", "GET"});

    /// A Call, whose HttpCall another task may add headers to; or, with Cue::Answer, what its end means.
    [[nodiscard]] StepResult run(StepContext& context) const override;
    [[nodiscard]] std::vector<HttpCall> destinations() const override { return {{&m_target, m_url.withFieldsAs("0")}}; }

    /// The call with no key, for a question that changes nothing.
    [[nodiscard]] Result<Call> lookUp(StepContext& context) const { return request(context, false); }
    [[nodiscard]] QByteArray withoutSecrets(const QByteArray& body) const { return m_answers.withoutSecrets(body); }

private:
    struct Header {
        QByteArray name;
        Template value;
    };
    [[nodiscard]] static std::vector<Header> readHeaders(const Section& settings);
    [[nodiscard]] QByteArrayList secrets() const;
    [[nodiscard]] Result<Call> request(StepContext& context, bool keyed = true) const;

    HttpTarget m_target;
    Template m_url;
    std::optional<Template> m_body;
    std::vector<Header> m_headers;
    QByteArray m_user;
    QByteArray m_password;
    Answers m_answers;
    /// The headers that are the same in every call.
    QByteArrayList m_fixedHeaders;
};

/// The template under `key`, if there is one.
[[nodiscard]] std::optional<Template> readTemplate(const Section& settings, const QString& key, Template::Use use);

} // namespace redrive::engine::flows

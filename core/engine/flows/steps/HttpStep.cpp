#include "core/engine/flows/steps/HttpStep.h"

#include "core/domain/Text.h"
#include "core/engine/config/Section.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace redrive::engine::flows {

using namespace std::chrono_literals;

namespace {

QByteArray readCredential(const Section& step, const QString& key) {
    if (!step.has("auth"))
        return {};
    const Section auth = step.section("auth");
    const Template value = auth.checked(key, Template::parse(auth.requiredText(key), Template::Use::Header));
    const QByteArray text = value.withFieldsAs({});
    if (text != value.withFieldsAs("0"))
        auth.mistake(key, Text::tr("A payload cannot choose who signs in."));
    else if (key == "password" && !text.isEmpty() && value.secrets() != QByteArrayList{text})
        auth.mistake(key, Text::tr("A password comes from the environment: write \"{env:NAME}\"."));
    return text;
}

} // namespace

std::optional<Template> readTemplate(const Section& settings, const QString& key, Template::Use use) {
    const QString text = settings.has(key) ? settings.requiredText(key) : QString{};
    return text.isEmpty() ? std::nullopt : std::optional(settings.checked(key, Template::parse(text, use)));
}

HttpStep::HttpStep(const Section& settings, Step& step, const QStringList& methods)
    : m_target{.method = settings.choice("method", methods).toLatin1(),
               .timeout = settings.seconds("timeout", 30s, 1ms),
               .atOnce = int(settings.number("concurrency", HttpTarget{}.atOnce, 1, 256)),
               .caFile = settings.path("ca_file"),
               .pinnedKey = settings.text("pinned_key").toLatin1()},
      m_url(readTemplate(settings, "url", Template::Use::Url).value_or(Template{})),
      m_body(readTemplate(settings, "body", Template::Use::JsonBody)), m_headers(readHeaders(settings)),
      m_user(readCredential(settings, "user")), m_password(readCredential(settings, "password")),
      m_answers(settings, secrets()) {
    const QString host = QUrl(QString::fromUtf8(m_url.withFieldsAs("0"))).host();
    m_target.direct = host == "localhost" || host == "::1" || host.startsWith("127.");
    if (!m_target.caFile.isEmpty() && !QFileInfo(m_target.caFile).isReadable())
        settings.mistake("ca_file", Text::tr("Cannot read %1.").arg(m_target.caFile));
    if (settings.has("pinned_key") && !m_target.pinnedKey.startsWith("sha256//"))
        settings.mistake("pinned_key", Text::tr("\"pinned_key\" looks like \"sha256//BASE64\"."));
    const auto namesType = [](const Header& header) { return header.name.toLower() == "content-type"; };
    if (m_target.method != "GET" && std::ranges::none_of(m_headers, namesType))
        m_fixedHeaders << "Content-Type: application/json";
    if (!m_user.isEmpty())
        m_fixedHeaders << "Authorization: Basic " + (m_user + ':' + m_password).toBase64();
    step.kind = "http";
    step.summary = m_target.method + ' ' + settings.text("url");
    step.timeout = m_target.timeout;
    step.atOnce = m_target.atOnce;
}

std::vector<HttpStep::Header> HttpStep::readHeaders(const Section& settings) {
    static const QRegularExpression token(R"(\A[A-Za-z0-9_-]+\z)");
    static const QStringList reserved{"host", "content-length", "transfer-encoding", "idempotency-key"};
    const Section table = settings.section("headers");
    std::vector<Header> headers;
    for (const QString& name : table.keys()) {
        if (!token.match(name).hasMatch() || reserved.contains(name.toLower()))
            table.mistake(name, Text::tr("A step cannot set a header named \"%1\".").arg(name));
        headers.push_back({name.toLatin1(), readTemplate(table, name, Template::Use::Header).value_or(Template{})});
    }
    return headers;
}

QByteArrayList HttpStep::secrets() const {
    QByteArrayList all = m_url.secrets() + m_body.value_or(Template{}).secrets();
    for (const Header& header : m_headers)
        all += header.value.secrets();
    return m_user.isEmpty() ? all : all << (m_user + ':' + m_password).toBase64() << m_password;
}

StepResult HttpStep::run(StepContext& context) const {
    if (context.cue == StepContext::Cue::Answer)
        return m_answers.conclude(context, context.shownCall, *context.answer);
    Result<Call> call = request(context);
    if (!call)
        return cannotRun("payload.field.unusable", call.error().message);
    return std::move(*call);
}

Result<Call> HttpStep::request(StepContext& context, bool keyed) const {
    const QByteArray& payload = context.transaction.payload;
    const Values values(context.transaction, context.scope);
    const Result<Template::Filled> url = m_url.fill(values);
    const Result<Template::Filled> body = m_body ? m_body->fill(values) : Template::Filled{payload, payload};
    if (!url || !body)
        return fail(url ? body.error() : url.error());
    HttpCall call{&m_target, url->text, m_fixedHeaders, body->text};
    for (const Header& header : m_headers) {
        const Result<Template::Filled> value = header.value.fill(values);
        if (!value)
            return fail(value.error());
        call.headers << header.name + ": " + value->text;
    }
    if (keyed)
        call.headers << "Idempotency-Key: " + Answers::begin(context.transaction, url->shown + body->shown).toLatin1();
    return Call{QString::fromUtf8(m_target.method + ' ' + url->shown), std::move(call)};
}

} // namespace redrive::engine::flows

#include "core/domain/JsonWriter.h"
#include "core/engine/flows/Template.h"
#include "core/engine/store/WriteScope.h"
#include "tests/support/core/Mutations.h"
#include "tests/support/core/Suite.h"

#include <QTemporaryDir>

namespace redrive::test {

/// Damaged templates meet hostile values. Whatever is filled in must have the shape that a harmless value gives.
class TemplateFuzzTest : public QObject {
    Q_OBJECT

    using Template = engine::flows::Template;
    /// What a value must not be able to change.
    using Shape = std::function<QString(const QByteArray&)>;

    void fuzz(Template::Use use, const QStringList& texts, const Shape& shapeOf) {
        Mutations templates(texts, {"{x}", "{n}", "{$id}", "{", "}", "/", "?", "#", "@", ":", "%2", "\\u00", ",", "["});
        Mutations values(
            {"7", "F", "e", "..", "", "a b", "@other.example", "\r\nX-Admin: 1", "\",\"admin\":true,\"a\":\""},
            {"/", "../", "%2e", "%2F", "?a=1", "&a=1", "#", ";", ":", "{x}", "}", "\x7f"});
        const QTemporaryDir folder;
        const auto database = must(sql::Database::openFile(folder.filePath("unused.db")));
        engine::WriteScope scope(*database, systemNow);
        int filledIn = 0;
        for (int round = 0; round < fuzzRounds(4000); ++round) {
            const QString text = templates.next();
            const QString value = values.next();
            const Result<Template> parsed = Template::parse(text, use);
            const engine::flows::Transaction transaction{
                .id = 1, .payload = JsonObject().add("x", value).add("n", round % 7 - 3).text()};
            const Result<Template::Filled> filled =
                parsed.and_then([&](const Template& each) { return each.fill({transaction, scope}); });
            if (!filled) {
                QVERIFY2(filled.error().code == ErrorCode::InvalidInput, shownInput(text));
                continue;
            }
            ++filledIn;
            QVERIFY2(shapeOf(filled->text) == shapeOf(parsed->withFieldsAs("0")),
                     shownInput(text) + " with " + shownInput(value));
        }
        QVERIFY(filledIn > 400);
    }

    static QString shapeOfJson(const Json& value) {
        if (!value.isObject() && !value.isArray())
            return value.kind() == Json::Kind::Missing ? "not JSON" : "value";
        QString shape = value.isObject() ? "{" : "[";
        for (const Json& child : value.children())
            shape += shapeOfJson(child) + ',';
        return shape + ')';
    }

private slots:
    void aValueKeepsTheHostThePathsDepthAndTheQuerysItems() {
        fuzz(Template::Use::Url,
             {"https://bank.example:8443/a/{x}/b?c={x}&d={n}", "http://bank.example/{x}{n}", "http://[::1]/%20{x}.csv",
              "http://bank.example/a%2{x}"},
             [](const QByteArray& text) {
                 const QUrl url(QString::fromUtf8(text), QUrl::StrictMode);
                 // As a server sees it that decodes the path before it resolves it.
                 const QStringList segments = url.path().replace('\\', '/').split('/');
                 return QStringList{url.scheme(), url.authority(), QString::number(segments.size()),
                                    QString::number(segments.count("") + segments.count(".") + segments.count("..")),
                                    QString::number(text.count('&') + text.count('?') + text.count('#'))}
                     .join(' ');
             });
    }

    void aValueAddsNoHeader() {
        fuzz(Template::Use::Header, {"{x}", "Bearer {x}; n={n}"}, [](const QByteArray& text) {
            return QString::number(text.count('\r') + text.count('\n') + text.count('\0'));
        });
    }

    void aValueAddsNoMemberAndLeavesJson() {
        fuzz(Template::Use::JsonBody,
             {R"({"a": {x}, "b": "<{x}>", "c": [{n}, {"d": -{n}}]})", "[\"\\\"{x}\\\\\", {n}.5]"},
             [](const QByteArray& text) { return shapeOfJson(Json::parseOrMissing(text)); });
    }

    void manyFieldsAreReadAndDeepBodiesRefused() {
        const QString many = '[' + QString("{x},").repeated(50'000) + "1]";
        QCOMPARE(must(Template::parse(many, Template::Use::JsonBody)).withFieldsAs("7").count('7'), 50'000);
        const QString deep = QString(100'000, '[') + "{x}" + QString(100'000, ']');
        QVERIFY_CONTAINS(errorOf(Template::parse(deep, Template::Use::JsonBody)), "must be JSON");
    }
};

REDRIVE_SUITE(TemplateFuzzTest)

} // namespace redrive::test

#include "TemplateFuzzTest.moc"

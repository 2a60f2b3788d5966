#include "core/engine/policies/FaultTest.h"

#include "core/domain/Amount.h"
#include "core/domain/Json.h"
#include "core/domain/Text.h"

#include <QRegularExpression>

namespace redrive::engine::policies {

namespace {

/// Like an XPath node set, an operand may have several values or none.
struct Operand {
    enum class Kind { Nodes, Text, Number, Truth };
    Kind kind = Kind::Nodes;
    QStringList values;

    [[nodiscard]] static Operand of(bool truth) { return {Kind::Truth, {truth ? "1" : "0"}}; }
    [[nodiscard]] bool isTrue() const {
        if (kind == Kind::Nodes)
            return !values.isEmpty();
        return kind == Kind::Text ? !values.first().isEmpty() : values.first().toDouble() != 0;
    }
};
using Expression = std::function<Operand(const Fault&)>;

void collectValues(const Json& value, const QStringList& steps, QStringList& values) {
    if (!value.hasValue())
        return;
    if (value.isArray()) {
        for (const Json& item : value.children())
            collectValues(item, steps, values);
    } else if (!steps.isEmpty()) {
        collectValues(value[steps.first().toUtf8()], steps.sliced(1), values);
    } else {
        values << (value.isObject() ? QString::fromUtf8(value.raw()) : value.text());
    }
}

QStringList valuesAt(const Fault& fault, const QStringList& steps) {
    const QString part = steps.value(0, "detail");
    const QStringList status = fault.status > 0 ? QStringList{QString::number(fault.status)} : QStringList{};
    if (part == "code" || part == "faultCode" || part == "mediatorErrorCode")
        return status + QStringList{fault.code};
    if (part == "status")
        return status;
    if (part == "detail" && steps.size() <= 1)
        return {QString::fromUtf8(fault.detail)};
    QStringList values;
    if (part == "summary" || part == "message")
        values << fault.message;
    const Json answer = Json::parseOrMissing(fault.detail);
    if (!steps.isEmpty())
        collectValues(answer, steps, values);
    // The first name may be that of a message part, which stands for the whole answer.
    if (values.isEmpty() && steps.size() > 1)
        collectValues(answer, steps.sliced(1), values);
    return values;
}

bool comparesAs(const QString& sign, const QString& left, const QString& right, bool numeric) {
    if (!numeric && sign == "=")
        return left == right;
    // Exactly, since a test may compare an amount or a long id.
    const Result<Amount> first = Amount::parse(left.trimmed().toUtf8(), Amount::WholeDigitsOfTotals);
    const Result<Amount> second = Amount::parse(right.trimmed().toUtf8(), Amount::WholeDigitsOfTotals);
    if (!first || !second)
        return false;
    return *first == *second ? sign.endsWith('=') : sign.startsWith(*first < *second ? '<' : '>');
}

bool anyPair(const Operand& left, const Operand& right,
             const std::function<bool(const QString&, const QString&)>& fits) {
    return std::ranges::any_of(left.values, [&](const QString& first) {
        return std::ranges::any_of(right.values, [&](const QString& second) { return fits(first, second); });
    });
}

bool compares(const QString& sign, const Operand& left, const Operand& right) {
    // The two values of a code are two names of one thing, so "not equal" must hold for both.
    if (sign == "!=")
        return !left.values.isEmpty() && !right.values.isEmpty() && !compares("=", left, right);
    const bool numeric = left.kind >= Operand::Kind::Number || right.kind >= Operand::Kind::Number;
    return anyPair(left, right, [&](const QString& first, const QString& second) {
        return comparesAs(sign, first, second, numeric);
    });
}

class TestParser {
public:
    explicit TestParser(const QString& text) {
        static const QRegularExpression token(R"re("[^"]*"|'[^']*'|-?\d+(?:\.\d+)?|[<>!]=|\$?[A-Za-z_][\w.:/-]*|\S)re");
        for (const QRegularExpressionMatch& match : token.globalMatch(text))
            m_tokens << match.captured();
    }

    Result<FaultTest> parse() {
        constexpr qsizetype MostTokens = 500;
        if (m_tokens.size() > MostTokens)
            return fail(ErrorCode::InvalidInput, Text::tr("The test has more than %1 parts.").arg(MostTokens));
        const Expression whole = joined("or");
        if (!m_tokens.isEmpty())
            stumble(m_tokens.first());
        if (!m_problem.isEmpty())
            return fail(ErrorCode::InvalidInput, m_problem);
        return [whole](const Fault& fault) { return whole(fault).isTrue(); };
    }

private:
    Expression joined(const QString& word) {
        const bool either = word == "or";
        const auto part = [&] { return either ? joined("and") : comparison(); };
        Expression left = part();
        while (accept(word)) {
            left = [left, right = part(), either](const Fault& fault) {
                return Operand::of(left(fault).isTrue() == either ? either : right(fault).isTrue());
            };
        }
        return left;
    }

    Expression comparison() {
        Expression left = operand();
        for (const QString sign : {"=", "!=", "<", "<=", ">", ">="}) {
            if (accept(sign))
                return [left, right = operand(), sign](const Fault& fault) {
                    return Operand::of(compares(sign, left(fault), right(fault)));
                };
        }
        return left;
    }

    Expression operand() {
        static const QRegularExpression variable(R"(\A\$fault(?:\.[\w-]+)?(?:/(?:[\w-]+:)?[\w.-]+)*\z)");
        const QString token = m_tokens.isEmpty() ? QString{} : m_tokens.takeFirst();
        const auto constant = [](const Operand& value) { return [value](const Fault&) { return value; }; };
        if (token == "(")
            return closed(joined("or"));
        if (token.size() > 1 && (token[0] == '"' || token[0] == '\''))
            return constant({Operand::Kind::Text, {token.sliced(1).chopped(1)}});
        if (Amount::parse(token.toUtf8(), Amount::WholeDigitsOfTotals))
            return constant({Operand::Kind::Number, {token}});
        if (variable.match(token).hasMatch()) {
            QStringList steps = token.mid(qsizetype(strlen("$fault."))).split('/', Qt::SkipEmptyParts);
            for (QString& step : steps)
                step = step.section(':', -1);
            return [steps](const Fault& fault) { return Operand{Operand::Kind::Nodes, valuesAt(fault, steps)}; };
        }
        if (!accept("("))
            return stumble(token);
        if (token == "true" || token == "false")
            return closed(constant(Operand::of(token == "true")));
        if (token == "not")
            return closed([inner = joined("or")](const Fault& fault) { return Operand::of(!inner(fault).isTrue()); });
        return token == "contains" || token == "starts-with" ? closed(search(token == "contains"))
                                                             : stumble(token + "()");
    }

    Expression search(bool anywhere) {
        const Expression text = joined("or");
        if (!accept(","))
            return stumble(m_tokens.value(0));
        return [text, part = joined("or"), anywhere](const Fault& fault) {
            return Operand::of(anyPair(text(fault), part(fault), [&](const QString& whole, const QString& sought) {
                return anywhere ? whole.contains(sought) : whole.startsWith(sought);
            }));
        };
    }

    Expression closed(const Expression& inner) { return accept(")") ? inner : stumble(m_tokens.value(0)); }

    bool accept(const QString& token) {
        const bool next = m_tokens.startsWith(token);
        if (next)
            m_tokens.removeFirst();
        return next;
    }

    Expression stumble(const QString& token) {
        if (m_problem.isEmpty())
            m_problem = token.isEmpty()
                            ? Text::tr("The test ends too early.")
                            : Text::tr("The test has %1, which is not supported there.").arg(token.left(60));
        m_tokens.clear();
        return {};
    }

    QStringList m_tokens;
    QString m_problem;
};

} // namespace

Result<FaultTest> parseFaultTest(const QString& text) {
    constexpr qsizetype Longest = 10'000;
    if (text.size() > Longest)
        return fail(ErrorCode::InvalidInput,
                    Text::tr("The test is longer than %1 characters.").arg(countText(Longest)));
    return TestParser(text).parse();
}

} // namespace redrive::engine::policies

#include "core/domain/Text.h"
#include "core/engine/config/Section.h"
#include "core/engine/policies/Policy.h"
#include "core/engine/policies/Xml.h"

#include <cmath>

namespace redrive::engine::policies {

namespace {

Reference referenceIn(const XmlElement* element, const QString& attribute = "ref") {
    return element ? Reference{element->attributes.value(attribute).trimmed(), element->line} : Reference{};
}

QString textOf(const XmlElement* element) {
    return element ? element->text : QString{};
}

class PolicyReader {
public:
    explicit PolicyReader(QString path) : m_path(std::move(path)) {}

    Result<std::vector<Policy>> read() {
        const Result<XmlElement> root = readXml(m_path, {"faultPolicies", "faultPolicy"});
        if (!root)
            return fail(root.error());
        std::vector<Policy> policies;
        for (const XmlElement* element : root->all(root->name == "faultPolicy" ? "" : "faultPolicy"))
            policies.push_back(readPolicy(*element));
        if (policies.empty())
            mistake(*root, Text::tr("The file holds no <faultPolicy>."));
        if (!m_mistakes.isEmpty())
            return fail(ErrorCode::InvalidInput, m_mistakes.join('\n'));
        return policies;
    }

private:
    Policy readPolicy(const XmlElement& element) {
        Policy policy{required(element, "id"), element.line};
        allowOnly(element, {"Conditions", "Actions", "Alerts", "Properties"});
        for (const XmlElement* list : element.all("Conditions"))
            allowOnly(*list, {"faultName"});
        for (const XmlElement* faultName : element.all("Conditions/faultName")) {
            allowOnly(*faultName, {"condition"});
            for (const XmlElement* condition : faultName->all("condition"))
                policy.conditions.push_back(readCondition(*faultName, *condition));
        }
        for (const XmlElement* action : element.all("Actions/Action"))
            policy.actions.push_back(readAction(*action));
        for (const XmlElement* alert : element.all("Alerts/Alert"))
            policy.alerts.insert(required(*alert, "id"), alert->children.empty() ? "log" : alert->children[0].name);
        for (const XmlElement* set : element.all("Properties/propertySet")) {
            QMap<QString, QString>& properties = policy.propertySets[set->attributes.value("name")];
            for (const XmlElement* property : set->all("property"))
                properties.insert(property->attributes.value("name"), property->text);
        }
        return policy;
    }

    Condition readCondition(const XmlElement& faultName, const XmlElement& element) {
        const QString written = faultName.attributes.value("name").trimmed();
        // A name whose prefix is not declared matches by its local part.
        Condition condition{.line = element.line,
                            .writtenName = written,
                            .space = written.contains(':') ? faultName.namespaces.value(written.section(':', 0, 0))
                                                           : QString{},
                            .name = written.section(':', -1),
                            .testText = textOf(element.child("test")),
                            .action = referenceIn(element.child("action"))};
        allowOnly(element, {"test", "action", "alert"});
        if (condition.action.id.isEmpty())
            mistake(element, Text::tr("The condition has no <action ref=\"…\"/>."));
        if (!condition.testText.isEmpty()) {
            if (const Result<FaultTest> test = parseFaultTest(condition.testText))
                condition.test = *test;
            else
                mistake(*element.child("test"), test.error().message);
        }
        for (const XmlElement* alert : element.all("alert"))
            condition.alerts.push_back(referenceIn(alert));
        return condition;
    }

    Action readAction(const XmlElement& wrapper) {
        Action action{required(wrapper, "id"), wrapper.line};
        allowOnly(wrapper, Action::elementNames());
        if (wrapper.children.size() != 1) {
            mistake(wrapper, Text::tr("The action \"%1\" must hold exactly one element.").arg(action.id));
            return action;
        }
        const XmlElement& element = wrapper.children.front();
        action.kind = Action::Kind(std::max<qsizetype>(Action::elementNames().indexOf(element.name), 0));
        if (element.name == "retry")
            readRetry(element, action);
        if (action.kind == Action::Kind::Java)
            action.className = required(element, "className");
        action.defaultAction = referenceIn(&element, "defaultAction");
        action.propertySet = referenceIn(&element, "propertySet");
        for (const XmlElement* value : element.all("returnValue"))
            action.returnValues.insert(value->attributes.value("value"), referenceIn(value));
        action.location = textOf(element.child("location"));
        action.fileName = textOf(element.child("fileName"));
        action.uri = element.attributes.value("uri");
        return action;
    }

    void readRetry(const XmlElement& element, Action& action) {
        allowOnly(element,
                  {"retryCount", "retryInterval", "exponentialBackoff", "retryFailureAction", "retrySuccessAction"});
        action.retry = {int(numberIn(element, "retryCount", true)),
                        Duration(std::llround(numberIn(element, "retryInterval", false) * 1000)),
                        element.child("exponentialBackoff") ? 2 : 1};
        action.onSuccess = referenceIn(element.child("retrySuccessAction"));
        action.onFailure = referenceIn(element.child("retryFailureAction"));
    }

    double numberIn(const XmlElement& parent, const QString& name, bool whole) {
        const XmlElement* element = parent.child(name);
        bool numeric = false;
        const double value = textOf(element).toDouble(&numeric);
        if (numeric && value >= 0 && value <= RetrySchedule::Unlimited && (!whole || value == std::floor(value)))
            return value;
        mistake(element ? *element : parent, (whole ? Text::tr("<%1> must be a whole number from 0, not \"%2\".")
                                                    : Text::tr("<%1> must be a number of seconds, not \"%2\"."))
                                                 .arg(name, textOf(element).left(40)));
        return 0;
    }

    QString required(const XmlElement& element, const QString& attribute) {
        const QString value = element.attributes.value(attribute).trimmed();
        if (value.isEmpty())
            mistake(element, Text::tr("<%1> has no %2.").arg(element.name, attribute));
        return value;
    }

    void allowOnly(const XmlElement& element, const QStringList& names) {
        for (const XmlElement& child : element.children) {
            if (!names.contains(child.name))
                mistake(
                    child,
                    Text::tr("<%1> cannot hold <%2>; it takes: %3.").arg(element.name, child.name, names.join(", ")));
        }
    }

    void mistake(const XmlElement& element, const QString& cause) {
        m_mistakes << located(m_path, element.line, cause);
    }

    QString m_path;
    QStringList m_mistakes;
};

Result<std::vector<Binding>> readBindings(const QString& path) {
    // In the order of Binding::Level.
    const QStringList levels{"reference", "service", "component", "composite"};
    const Result<XmlElement> root = readXml(path, {"faultPolicyBindings"});
    if (!root)
        return fail(root.error());
    std::vector<Binding> bindings;
    for (const XmlElement& element : root->children) {
        if (!levels.contains(element.name))
            return fail(
                ErrorCode::InvalidInput,
                located(path, element.line,
                        Text::tr("<%1> is not a binding; there are: %2.").arg(element.name, levels.join(", "))));
        Binding binding{Binding::Level(levels.indexOf(element.name)), {}, referenceIn(&element, "faultPolicy")};
        for (const XmlElement* name : element.all("name"))
            binding.names << name->text;
        bindings.push_back(std::move(binding));
    }
    return bindings;
}

} // namespace

Result<FaultPolicies> readFaultPolicies(const QString& path, const QString& bindingsPath) {
    auto policies = PolicyReader(path).read();
    if (!policies)
        return fail(policies.error());
    return (bindingsPath.isEmpty() ? std::vector<Binding>{} : readBindings(bindingsPath))
        .transform([&](std::vector<Binding> bindings) {
            return FaultPolicies{path, bindingsPath, std::move(*policies), std::move(bindings)};
        });
}

} // namespace redrive::engine::policies

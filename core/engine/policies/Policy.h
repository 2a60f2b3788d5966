#pragma once

#include "core/engine/policies/FaultTest.h"
#include "core/engine/policies/RetrySchedule.h"

#include <QStringList>

#include <vector>

namespace redrive::engine::policies {

/// A name in a file that points at something else in it, which may not exist.
struct Reference {
    QString id;
    qint64 line = 0;
};

struct Action {
    /// The last three handle rejected messages only.
    enum class Kind { Retry, Human, Abort, Rethrow, Replay, Java, File, WebService, Enqueue };

    QString id;
    qint64 line = 0;
    Kind kind = Kind::Human;

    RetrySchedule retry;
    Reference onSuccess;
    Reference onFailure;

    QString className;
    Reference defaultAction;
    QMap<QString, Reference> returnValues;
    Reference propertySet;

    QString location; ///< Of a fileAction, as written.
    QString fileName;
    QString uri; ///< Of invokeWS or enqueue. It may hold a password.

    /// "humanIntervention"
    [[nodiscard]] QString elementName() const { return elementNames().at(int(kind)); }
    [[nodiscard]] static QStringList elementNames();
    /// What follows a javaAction whose program printed `output`.
    [[nodiscard]] Reference after(const QString& output) const { return returnValues.value(output, defaultAction); }
};

struct Condition {
    qint64 line = 0;
    QString writtenName; ///< "bpelx:remoteFault"; empty for any fault.
    QString space;
    QString name;
    QString testText;
    FaultTest test;
    Reference action;
    std::vector<Reference> alerts;

    [[nodiscard]] bool matches(const Fault& fault) const;
};

struct Policy {
    QString id;
    qint64 line = 0;
    std::vector<Condition> conditions;
    std::vector<Action> actions;
    /// The kind of each alert ("log", "email", "JMS") by its id.
    QMap<QString, QString> alerts;
    /// These may hold passwords: never show or log them.
    QMap<QString, QMap<QString, QString>> propertySets;

    /// The first of that id; null if there is none.
    [[nodiscard]] const Action* action(const QString& actionId) const;
};

struct Binding {
    /// In order of precedence.
    enum class Level { Reference, Service, Component, Composite };
    Level level = Level::Composite;
    QStringList names;
    Reference policy;
};

/// Where a fault arose: in a step, which is a reference, or in an inbox, which is a service.
struct Origin {
    Binding::Level level = Binding::Level::Reference;
    QString name;
    QString flow;
};

struct Match {
    const Policy* policy = nullptr;
    const Condition* condition = nullptr;
};

/// A fault-policies.xml with its fault-bindings.xml.
struct FaultPolicies {
    QString file;
    QString bindingsFile;
    std::vector<Policy> policies;
    std::vector<Binding> bindings;

    [[nodiscard]] const Policy* policy(const QString& id) const;
    /// The policies that govern an origin, the most specific first. With no bindings file, all of them in order.
    [[nodiscard]] std::vector<const Policy*> boundTo(const Origin& origin) const;
    /// The first condition that matches; a policy with none falls through to the next. For a rejected message, pass
    /// a Service origin and a fault in the RejectedMessages space, both with the inbox's name.
    [[nodiscard]] std::optional<Match> match(const Origin& origin, const Fault& fault) const;
};

/// Sloppy files load: a reference to nothing is a warning of the report, not a mistake. `bindingsPath` may be empty.
[[nodiscard]] Result<FaultPolicies> readFaultPolicies(const QString& path, const QString& bindingsPath);

} // namespace redrive::engine::policies

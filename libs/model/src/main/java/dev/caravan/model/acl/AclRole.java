package dev.caravan.model.acl;

import java.util.List;

/** An ACL role is a named set of policies. Tokens hold it by its id, so it can be renamed. */
public record AclRole(
        String id, String name, String description, List<String> policies, long createIndex, long modifyIndex) {}

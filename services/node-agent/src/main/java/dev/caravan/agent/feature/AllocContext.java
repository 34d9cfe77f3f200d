package dev.caravan.agent.feature;

import dev.caravan.agent.files.AllocFolder;

/** An allocation context is a feature's view of one allocation. */
public interface AllocContext extends HookContext {
    AllocFolder folder();
}

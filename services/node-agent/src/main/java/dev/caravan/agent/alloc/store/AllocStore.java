package dev.caravan.agent.alloc.store;

import dev.caravan.agent.alloc.rules.AllocRecord;
import dev.caravan.agent.disk.DiskRoom;
import dev.caravan.agent.files.AllocFolder;
import dev.caravan.agent.files.Disk;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/** The allocation store keeps a record, notes and a folder of files for each allocation in the data folder. */
public final class AllocStore {
    private static final System.Logger LOG = System.getLogger(AllocStore.class.getName());
    private static final String SUFFIX = ".jsonl";

    private final Path records;
    private final Path setAside;
    private final Path folders;
    private final Path notes;
    private final double wantedFree;

    /** @param wantedFree the share of the disk that should stay free, from 0 to 1 */
    public AllocStore(Path dataFolder, double wantedFree) throws IOException {
        this.wantedFree = wantedFree;
        records = Disk.folder(dataFolder.resolve("records"), 0700);
        setAside = Disk.folder(dataFolder.resolve("set-aside"), 0700);
        folders = Disk.folder(dataFolder.resolve("alloc"), 0711);
        notes = Disk.folder(dataFolder.resolve("notes"), 0700);
    }

    public AllocFolder folder(AllocId id) {
        return new AllocFolder(folders.resolve(id.value()));
    }

    /** @param task empty for the allocation's own */
    public Notes notes(AllocId id, String task) {
        return new Notes(notes.resolve(id.value()).resolve(task));
    }

    /** Returns a folder for work in progress, which is deleted with the notes. */
    public Path scratch(AllocId id, String task) {
        return notes.resolve(id.value()).resolve(task).resolve(".scratch");
    }

    public void deleteNotes(AllocId id) throws IOException {
        Disk.deleteTree(notes.resolve(id.value()));
    }

    /** A record that cannot be read is set aside, so that it holds up no other and can be looked at. */
    public List<AllocRecord> load() throws IOException {
        Disk.deleteTemporaryFiles(records);
        var loaded = new ArrayList<AllocRecord>();
        for (Path file : Disk.list(records, "*" + SUFFIX)) {
            try {
                AllocRecord record = RecordFile.read(file);
                if (!file.equals(file(record.allocation().id()))
                        || record.states().isEmpty()) {
                    throw new IOException("it is not the record of this allocation");
                }
                loaded.add(record);
            } catch (IOException | RuntimeException e) {
                Path aside =
                        Files.move(file, setAside.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
                LOG.log(
                        Level.WARNING,
                        "A record cannot be read, and is now {0}: {1}",
                        aside,
                        e.getClass().getSimpleName());
            }
        }
        return loaded;
    }

    public boolean wasSetAside(AllocId id) {
        return Files.exists(setAside.resolve(id + SUFFIX));
    }

    /** Returns the allocations that have a folder, whether or not they have a record. */
    public List<AllocId> owners() throws IOException {
        return Disk.list(folders, "*").stream()
                .map(folder -> new AllocId(folder.getFileName().toString()))
                .toList();
    }

    public RecordFile record(AllocId id) {
        return new RecordFile(file(id));
    }

    public void delete(AllocId id) throws IOException {
        deleteNotes(id);
        Disk.deleteTree(folder(id).root());
        Files.deleteIfExists(file(id));
    }

    /** Returns the folders in which an allocation takes room: its own, and that of its notes and downloads. */
    public List<Path> folders(AllocId id) {
        return List.of(folder(id).root(), notes.resolve(id.value()));
    }

    public DiskRoom room() throws IOException {
        return DiskRoom.of(folders);
    }

    /** Returns the disk's free space, as a multiple of what should stay free. */
    public double freeSpaceRatio() {
        double wanted = wantedFree * folders.toFile().getTotalSpace();
        return wanted <= 0 ? Double.POSITIVE_INFINITY : folders.toFile().getUsableSpace() / wanted;
    }

    private Path file(AllocId id) {
        return records.resolve(id + SUFFIX);
    }
}
